// Retention works beside the loop, and must take no upload that is still wanted.

#include "common/ids.h"
#include "coordinator/archive/retention.h"
#include "coordinator/archive/upload_guard.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

namespace keys = coordinator::keys;
using coordinator::Durability;
using coordinator::Range;
using coordinator::Writes;

constexpr absl::Duration kTwoDays = absl::Hours(48);

// Lets a test act at the worst moments.
class HookedStore final : public coordinator::Store {
 public:
  explicit HookedStore(Store& store) : store_(store) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return store_.Get(key);
  }

  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    RETURN_IF_ERROR(store_.Scan(range, visit));
    after_scan(range.prefix);
    return absl::OkStatus();
  }

  absl::Status Commit(const Writes& writes, Durability durability) override {
    in_commit();
    return store_.Commit(writes, durability);
  }

  std::unique_ptr<Reader> Snapshot() const override { return store_.Snapshot(); }

  std::function<void(const std::string& prefix)> after_scan = [](const std::string&) {};
  std::function<void()> in_commit = [] {};

 private:
  Store& store_;
};

class Uploads : public ::testing::Test {
 protected:
  Writes UploadAt(absl::Time time) const {
    return {{keys::Upload(kDefaultTenant, digest_), "a test"},
            {keys::UploadTime(kDefaultTenant, digest_), ToProto(time).SerializeAsString()}};
  }

  bool SurvivesASweep() {
    Must(coordinator::Sweep(store_, mutex_, {}, rig_.now().wall + kTwoDays, {}));
    return Must(store_.Get(keys::Upload(kDefaultTenant, digest_))).has_value();
  }

  const std::string digest_ = Sha256("a test");
  Rig rig_;
  HookedStore store_{rig_.store()};
  absl::Mutex mutex_;
};

TEST_F(Uploads, OneThatOnlyAResultNamesIsKeptWhileItsJobIsOpen) {
  Must(rig_.Submit());
  v1::TaskResult result = TheFix();
  result.mutable_inspect()->mutable_fix()->add_added_names(digest_);
  result.add_uploads("a test");
  rig_.AddRunner().Finish(result);
  EXPECT_TRUE(SurvivesASweep());
  rig_.Cancel("1");
  EXPECT_FALSE(SurvivesASweep());
}

TEST_F(Uploads, OneThatIsStoredAgainDuringASweepIsKept) {
  Must(store_.Commit(UploadAt(rig_.now().wall), Durability::kSynced));
  store_.after_scan = [this](const std::string& prefix) {
    if (prefix != keys::UploadTime(kDefaultTenant)) return;
    Must(store_.Commit(UploadAt(rig_.now().wall + kTwoDays), Durability::kSynced));
  };
  EXPECT_TRUE(SurvivesASweep());
}

TEST_F(Uploads, OnlyACommitThatStoresOneKeepsTheSweepOut) {
  std::vector<bool> kept_out;
  store_.in_commit = [&] {
    const bool free = mutex_.TryLock();
    if (free) mutex_.Unlock();
    kept_out.push_back(!free);
  };
  const auto guarded = coordinator::GuardUploads(store_, mutex_);
  Must(guarded->Commit(UploadAt(rig_.now().wall), Durability::kSynced));
  Must(guarded->Commit({{keys::User(kDefaultTenant, "ada"), ""}}, Durability::kSynced));
  EXPECT_THAT(kept_out, ElementsAre(true, false));
}

}  // namespace
}  // namespace faultline::testing
