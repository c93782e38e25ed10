// Uploads are stored in pieces, and retention never deletes one that is still referenced.
#include "coordinator/store/uploads.h"

#include "common/ids.h"
#include "coordinator/archive/retention.h"
#include "tests/coordinator/support/rig.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

namespace keys = coordinator::keys;
using coordinator::Durability;

constexpr absl::Duration kTwoDays = absl::Hours(48);

class Uploads : public ::testing::Test {
 protected:
  void Write(const std::string& key, std::string_view value) {
    Must(rig_.store().Commit({{key, std::string(value)}}, Durability::kSynced));
  }

  void Renew(absl::Time time) {
    Write(keys::UploadTime(kDefaultTenant, digest_), ToProto(time).SerializeAsString());
  }

  std::vector<coordinator::Piece> Missing() {
    return Must(coordinator::MissingUploadPieces(rig_.store(), kDefaultTenant, digest_, content_));
  }

  void Upload() {
    Renew(rig_.now().wall);
    for (const coordinator::Piece& piece : Missing()) Write(piece.key, piece.bytes);
  }

  std::optional<std::string> Read() {
    return Must(coordinator::ReadUpload(rig_.store(), kDefaultTenant, digest_));
  }

  const std::string content_ = [] {
    std::string text;
    while (text.size() < 400'000) text += RandomHex(100);
    return text;
  }();
  const std::string digest_ = Sha256(content_);
  Rig rig_;
};

TEST_F(Uploads, OneIsSeenOnlyOnceItIsWhole) {
  const std::vector<coordinator::Piece> pieces = Missing();
  ASSERT_GT(pieces.size(), 2);
  for (const coordinator::Piece& piece : pieces) {
    EXPECT_FALSE(Read().has_value());
    Write(piece.key, piece.bytes);
  }
  EXPECT_TRUE(Read() == content_);
  EXPECT_THAT(Missing(), IsEmpty());
}

TEST_F(Uploads, OneThatFormat1StoredWholeIsNotAddedTo) {
  Write(keys::Upload(kDefaultTenant, digest_), content_);
  Upload();
  EXPECT_TRUE(Read() == content_);
}

TEST_F(Uploads, OneThatOnlyAResultNamesIsKeptWhileItsJobIsOpen) {
  Upload();
  Must(rig_.Submit());
  v1::TaskResult result = FixAnswer();
  result.mutable_inspect()->mutable_fix()->add_added_names(digest_);
  rig_.AddRunner().Finish(result);

  Must(rig_.SweepAfter(kTwoDays));
  EXPECT_TRUE(Read().has_value());

  rig_.Cancel("1");
  Must(rig_.SweepAfter(kTwoDays));
  for (const auto& [key, value] : rig_.store().records()) {
    EXPECT_THAT(key, Not(StartsWith("upload")));
  }
}

TEST_F(Uploads, OneThatIsStoredAgainDuringASweepIsKept) {
  Upload();
  const absl::Time later = rig_.now().wall + kTwoDays;
  int removals = 0;
  const auto in_loop = [&](const coordinator::Event& event) {
    ++removals;
    Renew(later);
    rig_.Step({event});
    return absl::OkStatus();
  };

  Must(coordinator::Sweep(rig_.store(), in_loop, {}, later, {}));

  EXPECT_EQ(removals, 1);
  EXPECT_TRUE(Read() == content_);
}

}  // namespace
}  // namespace faultline::testing
