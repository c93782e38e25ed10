// A damaged record fails its own job or call, and affects nothing else.
#include "coordinator/store/records.h"
#include "tests/coordinator/support/rig.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

namespace keys = coordinator::keys;

const coordinator::JobId kFirstJob = {kDefaultTenant, 1};

class DamagedRecords : public ::testing::Test {
 protected:
  DamagedRecords() {
    rig_.AddTenant("other");
    Must(rig_.Submit());
    Must(rig_.Submit("other"));
  }

  void RestartWith(const std::string& key, const std::string& value) {
    Must(rig_.store().Commit({{key, value}}, coordinator::Durability::kSynced));
    rig_.Restart();
    rig_.Step({});
  }

  void ExpectTheOtherTenantIsServed() {
    FinishAllTasks(rig_.AddRunner({.hosted = true}));
    EXPECT_EQ(rig_.Job("1", "other").verdict(), v1::VERDICT_PROVEN);
  }

  Rig rig_;
};

TEST_F(DamagedRecords, ATaskRecordEndsItsJobWithAReason) {
  RestartWith(keys::Task(kFirstJob, 1), "\xff not a record");

  const v1::Job job = rig_.Job("1");
  EXPECT_EQ(job.state(), v1::JOB_STATE_ABORTED);
  EXPECT_THAT(job.reason(), HasSubstr(keys::Task(kFirstJob, 1) + " is damaged"));
  ExpectTheOtherTenantIsServed();
}

TEST_F(DamagedRecords, AJobRecordEndsItsJobAndFreesItsRunner) {
  FakeRunner& runner = rig_.AddRunner();
  ASSERT_THAT(runner.held(), SizeIs(1));

  RestartWith(keys::Job(kFirstJob), "\xff not a record");
  runner.Exchange();

  EXPECT_THAT(runner.held(), IsEmpty());
  EXPECT_EQ(rig_.Job("1").state(), v1::JOB_STATE_ABORTED);
  EXPECT_FALSE(rig_.store().records().contains(keys::OpenJob(kFirstJob)));
  ExpectTheOtherTenantIsServed();
}

TEST_F(DamagedRecords, TextThatWasCutInsideACharacterIsReadWithTheByteEscaped) {
  rig_.Cancel("1");
  coordinator::JobRecord record = rig_.Records("1").record;
  record.mutable_job()->set_reason("before the fix aaaaaaa\xC3, " + EscapeBytes("\xE9"));

  RestartWith(keys::Job(kFirstJob), record.SerializeAsString());

  const v1::Job job = rig_.Cancel("1");
  EXPECT_EQ(job.state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(UnescapeBytes(job.reason()), "before the fix aaaaaaa\xC3, \xE9");
  EXPECT_EQ(job.spec().command().argv(0), "pytest");
}

TEST_F(DamagedRecords, AStepNameThatWasCutInsideACharacterDoesNotStopItsJob) {
  coordinator::TaskRecord task = rig_.Records("1").tasks.at(0);
  task.set_step("a\xC3");

  RestartWith(keys::Task(kFirstJob, 1), task.SerializeAsString());

  ExpectTheOtherTenantIsServed();
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(DamagedRecords, ATenantsRecordsFailThatTenantsCallsAlone) {
  for (const std::string& key : {keys::Billed(kDefaultTenant, "2026-03"),
                                 keys::JobCounter(kDefaultTenant), keys::Tenant(kDefaultTenant)}) {
    RestartWith(key, "\xff not a record");
    EXPECT_TRUE(IsError(rig_.Submit().status(), absl::StatusCode::kDataLoss, "is damaged"));
  }
  ExpectTheOtherTenantIsServed();
}

TEST_F(DamagedRecords, ACallThatFailsLeavesNothingBehind) {
  const auto before = rig_.store().records();

  const auto answer = rig_.Ask<bool>([](Batch& batch) -> absl::StatusOr<bool> {
    batch.Put("new/default/key", "value");
    batch.Delete(keys::Tenant("other"));
    return BadInput("refused");
  });

  EXPECT_TRUE(IsBadInput(answer.status(), "refused"));
  EXPECT_EQ(rig_.store().records(), before);
}

TEST_F(DamagedRecords, ACallThatFailsKeepsWhatEarlierOnesOfItsStepWrote) {
  const auto put = [](const std::string& value, const absl::Status& status) {
    return [value, status](Batch& batch) {
      batch.Put("new/default/key", value);
      return status;
    };
  };

  rig_.Step({put("kept", absl::OkStatus()), put("undone", absl::DataLossError("damaged"))});

  EXPECT_EQ(rig_.store().records().at("new/default/key"), "kept");
}

class UnreadableStore final : public coordinator::Reader {
 public:
  absl::StatusOr<std::optional<std::string>> Get(const std::string& /*key*/) const override {
    return Fault("the disk is gone");
  }
  absl::Status Scan(const coordinator::Range& /*range*/, const Visitor& /*visit*/) const override {
    return Fault("the disk is gone");
  }
};

TEST_F(DamagedRecords, AStoreThatFailsEndsTheStepThoughTheEventHidesIt) {
  const auto core = Must(coordinator::Core::Recover(MemoryStore(), {}, 1, rig_.now()));
  const coordinator::Event hide = [](Batch& batch) {
    batch.Get("any").IgnoreError();
    return absl::OkStatus();
  };

  EXPECT_TRUE(IsError(core->Step(UnreadableStore(), SourceOf({hide}), rig_.now()).status(),
                      absl::StatusCode::kInternal, "the disk is gone"));
}

}  // namespace
}  // namespace faultline::testing
