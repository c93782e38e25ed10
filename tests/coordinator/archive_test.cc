// Retention and backups.

#include "absl/strings/str_join.h"
#include "common/ids.h"
#include "coordinator/api/logs.h"
#include "coordinator/archive/backup.h"
#include "coordinator/archive/export.h"
#include "coordinator/archive/retention.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

namespace keys = coordinator::keys;

constexpr absl::Duration kDay = absl::Hours(24);

// Job 1 is proven, 2 is cancelled and 3 is open. Each has a draft and a log.
class Archive : public ::testing::Test {
 protected:
  Archive() {
    Submit("1");
    FinishAllTasks(rig_.AddRunner());
    Submit("2");
    rig_.Cancel("2");
    Submit("3");
    Upload("unused");
  }

  void Upload(const std::string& content) {
    const std::string digest = Sha256(content);
    Must(rig_.store().Commit(
        {{keys::Upload(kDefaultTenant, digest), content},
         {keys::UploadTime(kDefaultTenant, digest), ToProto(rig_.now().wall).SerializeAsString()}},
        coordinator::Durability::kSynced));
  }

  void Submit(const std::string& id) {
    Upload(id);
    Must(rig_.Submit(kDefaultTenant,
                     fmt::format("request_id: '{}' spec {{ time_travel {{ fix {{ drafts {{ path: "
                                 "'a@b' digest: '{}' }} }} }} }}",
                                 id, Sha256(id))));
    Log(id, 0, "output");
  }

  // Returns the sizes of the pieces that it wrote.
  std::vector<std::size_t> Append(const v1::AppendLogRequest& request) {
    std::vector<std::size_t> sizes;
    for (const auto& [key, bytes] : Must(coordinator::MissingLogPieces(rig_.store(), request))) {
      Must(rig_.store().Commit({{key, std::string(bytes)}}, coordinator::Durability::kSynced));
      sizes.push_back(bytes.size());
    }
    return sizes;
  }

  void Log(const std::string& id, int offset, const std::string& data) {
    Append(Parse<v1::AppendLogRequest>(fmt::format(
        "lease {{ tenant: 'default' job_id: '{}' task: 1 attempt: 1 }} offset: {} data: '{}'", id,
        offset, data)));
  }

  void SweepAfter(absl::Duration time) { Must(rig_.SweepAfter(time)); }

  // Returns the values under a prefix.
  std::vector<std::string> Stored(const std::string& prefix) {
    std::vector<std::string> values;
    for (const auto& [key, value] : rig_.store().records()) {
      if (key.starts_with(prefix)) values.push_back(value);
    }
    return values;
  }

  absl::StatusOr<coordinator::BackupSummary> BackUp(const fs::path& folder) {
    return coordinator::WriteBackup(
        std::bind_front(coordinator::ReadBackup, std::cref(rig_.store())), folder);
  }

  Rig rig_;
  TempFolder scratch_ = Scratch();
};

TEST_F(Archive, RetentionKeepsProofsOpenJobsTheLedgerAndTheAuditLog) {
  const auto everything = rig_.store().records();
  const auto ledger = Stored("usage/");
  const auto audit = Stored("audit/");
  SweepAfter(kDay / 2);
  EXPECT_EQ(rig_.store().records(), everything);

  SweepAfter(31 * kDay);
  EXPECT_THAT(Stored("log/"), SizeIs(1));
  EXPECT_THAT(Stored("job/"), SizeIs(3));
  EXPECT_THAT(Stored("upload/"), UnorderedElementsAre("1", "2", "3"));

  SweepAfter(91 * kDay);
  EXPECT_THAT(Stored("request/"), ElementsAre("1", "3"));
  EXPECT_THAT(Stored("upload/"), UnorderedElementsAre("1", "3"));
  EXPECT_THAT(Stored(keys::Tasks({kDefaultTenant, 2})), IsEmpty());
  EXPECT_EQ(rig_.Job("1").runs_size(), 6);
  EXPECT_EQ(Stored("usage/"), ledger);
  EXPECT_EQ(Stored("audit/"), audit);
}

TEST_F(Archive, RepeatedPiecesOfALogAreStoredOnce) {
  Log("1", 0, "output and more");
  Log("1", 3, "put");
  const auto request = Parse<v1::ReadLogRequest>("job_id: '1' task: 1 offset: 2");
  EXPECT_EQ(Must(coordinator::ReadLog(rig_.As(kDefaultTenant), request, rig_.store())).data(),
            "tput and more");
  EXPECT_THAT(Stored(keys::Logs(coordinator::JobId{kDefaultTenant, 1})),
              ElementsAre("output", " and more"));
}

TEST_F(Archive, ALongLogIsWrittenInPiecesAndOnlyOnce) {
  auto request = Parse<v1::AppendLogRequest>("lease { tenant: 'default' job_id: '3' task: 1 }");
  std::string& data = *request.mutable_data();
  while (data.size() < 100'000) data += Sha256(data.substr(data.size() / 2));
  EXPECT_THAT(Append(request), ElementsAre(32'768, 32'768, 32'768, data.size() - 3 * 32'768UL));
  EXPECT_THAT(Append(request), IsEmpty());
  EXPECT_TRUE(absl::StrJoin(Stored(keys::Log({kDefaultTenant, 3}, 1, 0)), "") == data);
}

TEST_F(Archive, ABackupThatHasLostRecordsIsNotRestored) {
  const fs::path backup = scratch_.path() / "backup";
  EXPECT_EQ(Must(BackUp(backup)).records, rig_.store().records().size());
  Must(coordinator::RestoreBackup(backup, scratch_.path() / "whole"));

  for (const fs::path& file : Must(ListFolder(backup / "store"))) {
    if (file.extension() == ".log") fs::resize_file(file, 0);
  }
  const fs::path target = scratch_.path() / "damaged";
  EXPECT_TRUE(IsError(coordinator::RestoreBackup(backup, target).status(),
                      absl::StatusCode::kDataLoss, "checksum"));
  EXPECT_FALSE(Exists(target));
}

TEST_F(Archive, ABackupIsWrittenThoughOneJobIsDamaged) {
  Must(rig_.store().Commit({{keys::Job({kDefaultTenant, 3}), "\xff\xff"}},
                           coordinator::Durability::kSynced));
  EXPECT_EQ(Must(BackUp(scratch_.path() / "backup")).records, rig_.store().records().size());
}

TEST_F(Archive, ABackupThatNoCoordinatorCouldOpenIsNotWritten) {
  Must(rig_.store().Commit({{keys::kMeta, "\xff\xff"}}, coordinator::Durability::kSynced));
  EXPECT_TRUE(IsError(BackUp(scratch_.path() / "backup").status(), absl::StatusCode::kDataLoss,
                      "failed verification"));
  EXPECT_THAT(Must(ListFolder(scratch_.path())), IsEmpty());
}

}  // namespace
}  // namespace faultline::testing
