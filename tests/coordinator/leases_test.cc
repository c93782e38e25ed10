// Leases, fencing, retries and restarts, as scripts against the real core.

#include "coordinator/accounts/runners.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

v1::ExchangeRequest Completing(const v1::LeaseId& lease, const v1::TaskResult& result) {
  v1::ExchangeRequest request;
  v1::Completion& completion = *request.add_completions();
  *completion.mutable_lease() = lease;
  *completion.mutable_result() = result;
  return request;
}

class Leases : public ::testing::Test {
 protected:
  // Submits job 1, whose first task is leased to the runner.
  Leases() { Must(rig_.Submit()); }

  coordinator::TaskRecord FirstTask() { return rig_.Records("1").tasks.at(0); }
  v1::LeaseId Lease() const { return runner_.held().at(0).lease(); }

  Rig rig_;
  FakeRunner& runner_ = rig_.AddRunner();
};

TEST_F(Leases, AJobGoesFromSubmissionToVerdict) {
  FinishAllTasks(runner_);
  const v1::Job job = rig_.Job("1");
  EXPECT_EQ(job.verdict(), v1::VERDICT_PROVEN);
  EXPECT_EQ(job.runs_size(), 6);
  EXPECT_THAT(rig_.Ledger(), SizeIs(7));
}

TEST_F(Leases, WhatWasAcknowledgedSurvivesALossOfPower) {
  runner_.Finish(FixAnswer());
  rig_.Restart();
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_DONE);
  FinishAllTasks(runner_);
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Leases, RenewalsKeepALeaseAlive) {
  for (int i = 0; i < 10; ++i) {
    rig_.Pass(kLease / 2);
    runner_.Exchange();
  }
  EXPECT_EQ(FirstTask().attempts_size(), 1);
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_RUNNING);
}

TEST_F(Leases, ASilentRunnerLosesItsTaskAndItsLateResultIsIgnored) {
  const v1::LeaseId old = Lease();
  rig_.Pass(kLease);
  FakeRunner& other = rig_.AddRunner();
  ASSERT_THAT(other.held(), SizeIs(1));

  runner_.Send(Completing(old, FixAnswer()));
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_RUNNING);
  EXPECT_EQ(FirstTask().attempts(0).ending(), v1::ATTEMPT_ENDING_EXPIRED);
}

TEST_F(Leases, AnEarlierAttemptOfTheSameRunnerIsFenced) {
  const v1::LeaseId old = Lease();
  runner_.Finish(std::nullopt);
  ASSERT_EQ(Lease().attempt(), 2);
  runner_.Send(Completing(old, FixAnswer()));
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_RUNNING);
}

TEST_F(Leases, AnotherRunnerCannotUseALease) {
  rig_.AddRunner().Send(Completing(Lease(), FixAnswer()));
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_RUNNING);
}

TEST_F(Leases, ALeaseFromAnotherEpochIsFenced) {
  v1::LeaseId foreign = Lease();
  foreign.set_epoch(2);
  runner_.Send(Completing(foreign, FixAnswer()));
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_RUNNING);
}

TEST_F(Leases, ARepeatedResultIsAcceptedAndBookedOnce) {
  const v1::LeaseId lease = Lease();
  runner_.Finish(FixAnswer());
  runner_.Send(Completing(lease, Parse<v1::TaskResult>("refusal: 'second thoughts'")));
  EXPECT_TRUE(FirstTask().result().has_inspect());
  EXPECT_THAT(rig_.Ledger(), SizeIs(1));
}

TEST_F(Leases, ALostGrantIsSentAgainUnderTheSameAttempt) {
  runner_.LoseNextReply();
  runner_.Finish(FixAnswer());
  EXPECT_EQ(Lease().task(), 2);
  EXPECT_EQ(Lease().attempt(), 1);
}

TEST_F(Leases, ALostGrantDoesNotExpireInTheStepThatItsRunnerReturns) {
  FakeRunner& other = rig_.AddRunner();
  other.LoseNextReply();
  Must(rig_.Submit());
  rig_.Pass(kLease - absl::Milliseconds(10));
  rig_.Skip(absl::Milliseconds(20));
  other.Exchange();
  EXPECT_EQ(rig_.Records("2").tasks.at(0).attempts_size(), 1);
  EXPECT_EQ(rig_.Records("2").tasks.at(0).state(), v1::TASK_STATE_RUNNING);
}

TEST_F(Leases, DowntimeCostsNoRetry) {
  rig_.Restart(absl::Hours(5));
  rig_.Pass(kLease / 2);
  runner_.Finish(FixAnswer());
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_DONE);
  EXPECT_EQ(FirstTask().attempts_size(), 1);
}

TEST_F(Leases, AfterARestoreOldLeasesAreDead) {
  const v1::LeaseId old = Lease();
  rig_.Restart({}, /*epoch=*/2);
  runner_.Send(Completing(old, FixAnswer()));
  EXPECT_EQ(FirstTask().state(), v1::TASK_STATE_WAITING);
  EXPECT_EQ(FirstTask().attempts(0).ending(), v1::ATTEMPT_ENDING_HANDED_BACK);
  FinishAllTasks(runner_);
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Leases, HandingBackCostsNoRetry) {
  for (int i = 0; i < 10; ++i) runner_.Finish(std::nullopt);
  runner_.Finish(Lost());
  FinishAllTasks(runner_);
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Leases, FaultsThatFollowARunEndItAsDidNotRun) {
  runner_.Finish(FixAnswer());
  for (int i = 0; i < 3; ++i) runner_.Finish(Lost());
  FinishAllTasks(runner_);
  const v1::Job job = rig_.Job("1");
  EXPECT_EQ(job.verdict(), v1::VERDICT_UNPROVEN);
  EXPECT_EQ(job.runs(0).cause(), v1::CAUSE_INFRASTRUCTURE);
  EXPECT_EQ(job.runs(0).attempts(), 3);
}

TEST_F(Leases, AFaultIsRetriedOnAnotherRunnerEvenIfThatIsBusy) {
  FakeRunner& other = rig_.AddRunner();
  Must(rig_.Submit());
  runner_.Finish(Lost());
  EXPECT_THAT(runner_.held(), IsEmpty());
  other.Finish(Parse<v1::TaskResult>("refusal: 'no v2'"));
  EXPECT_EQ(other.held().at(0).lease().job_id(), "1");
}

TEST_F(Leases, TheFaultyRunnerGetsTheRetryIfTheOtherNeverTakesIt) {
  FakeRunner& other = rig_.AddRunner();
  Must(rig_.Submit());
  runner_.Finish(Lost());
  for (int i = 0; i < 2; ++i) {
    rig_.Pass(kLease / 2);
    other.Exchange();
    runner_.Exchange();
  }
  EXPECT_EQ(Lease().job_id(), "1");
}

TEST_F(Leases, RenewalsCannotPassTheAttemptDeadline) {
  for (absl::Duration spent; spent < absl::Hours(1); spent += kLease / 2) {
    rig_.Pass(kLease / 2);
    runner_.Exchange();
  }
  EXPECT_THAT(FirstTask().attempts(0).fault(), HasSubstr("deadline"));
  EXPECT_EQ(Lease().attempt(), 2);
}

TEST_F(Leases, CancellingRevokesRunningTasksAndDropsWaitingOnes) {
  runner_.Finish(FixAnswer());
  const v1::LeaseId lease = Lease();
  EXPECT_EQ(rig_.Cancel("1").state(), v1::JOB_STATE_CANCELLED);
  EXPECT_THAT(runner_.held(), IsEmpty());

  runner_.Send(Completing(lease, Failed()));
  EXPECT_THAT(runner_.held(), IsEmpty());
  EXPECT_EQ(rig_.Job("1").runs(0).state(), v1::TASK_STATE_DROPPED);
}

TEST_F(Leases, IdleRunnersThatCallTogetherAreNotAnsweredTogether) {
  std::vector<FakeRunner*> idle(100);
  for (FakeRunner*& runner : idle) runner = &rig_.AddRunner();
  for (FakeRunner* runner : idle) runner->Exchange();
  const auto replies = [&idle] {
    int sum = 0;
    for (const FakeRunner* runner : idle) sum += runner->replies();
    return sum;
  };

  const int at_first = replies();
  for (int second = 0; second < 10; ++second) {
    const int before = replies();
    rig_.Pass(absl::Seconds(1));
    EXPECT_LE(replies() - before, 25);
  }
  EXPECT_EQ(replies() - at_first, 100);
}

TEST_F(Leases, CancellingAnEndedJobChangesNothing) {
  FinishAllTasks(runner_);
  EXPECT_EQ(rig_.Cancel("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Leases, RevokingARunnerFreesItsTasksAtOnceAndAtNoCost) {
  FakeRunner& other = rig_.AddRunner();
  Must(rig_.Call(coordinator::RevokeRunner, rig_.As(kDefaultTenant), "id: '" + runner_.id() + "'"));
  EXPECT_THAT(other.held(), SizeIs(1));
  EXPECT_EQ(FirstTask().attempts(0).ending(), v1::ATTEMPT_ENDING_HANDED_BACK);
  runner_.Exchange();
  EXPECT_TRUE(IsError(runner_.last_status(), absl::StatusCode::kPermissionDenied, "revoked"));
}

TEST_F(Leases, OneRequestIdMakesOneJobAcrossRestarts) {
  EXPECT_EQ(Must(rig_.Submit(kDefaultTenant, "request_id: 'r'")).id(), "2");
  rig_.Restart();
  EXPECT_EQ(Must(rig_.Submit(kDefaultTenant, "request_id: 'r'")).id(), "2");
  EXPECT_TRUE(IsError(rig_.Submit(kDefaultTenant, "request_id: 'r' spec { pool: 'x' }").status(),
                      absl::StatusCode::kAlreadyExists, "job 2"));
}

}  // namespace
}  // namespace faultline::testing
