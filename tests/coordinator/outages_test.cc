// What an outage of the coordinator or a runner costs in retries and in billed time.

#include "tests/coordinator/support/rig.h"
#include "tests/proof/support/history.h"

namespace faultline::testing {
namespace {

class Outages : public ::testing::Test {
 protected:
  // Submits job 1, whose first run is leased to the runner.
  Outages() {
    Must(rig_.Submit());
    runner_.Exchange();
    runner_.Finish(FixAnswer());
  }

  coordinator::TaskRecord FirstRun() { return rig_.Records("1").tasks.at(1); }

  absl::Duration Billed() {
    absl::Duration sum;
    for (const v1::UsageEntry& row : rig_.Ledger()) {
      if (row.billed()) sum += FromProto(row.sandbox_time());
    }
    return sum;
  }

  // Runs one step late, as when the process was stopped or its machine was paused.
  void PauseFor(absl::Duration time) {
    rig_.Skip(time);
    rig_.Step({});
  }

  Rig rig_;
  FakeRunner& runner_ = rig_.AddRunner();
};

TEST_F(Outages, ACoordinatorThatWasPausedExpiresNoLease) {
  PauseFor(absl::Hours(5));
  rig_.Pass(kLease / 2);
  runner_.Finish(Failed());
  EXPECT_EQ(FirstRun().state(), v1::TASK_STATE_DONE);
  EXPECT_EQ(FirstRun().attempts_size(), 1);
}

TEST_F(Outages, ARunnerThatStaysSilentAfterwardsStillLosesItsLease) {
  PauseFor(absl::Hours(5));
  rig_.Pass(kLease);
  EXPECT_EQ(FirstRun().attempts(0).ending(), v1::ATTEMPT_ENDING_EXPIRED);
}

TEST_F(Outages, ACancelledRunIsNotBilledForTheCoordinatorsDowntime) {
  rig_.Restart(absl::Hours(5));
  rig_.Pass(absl::Seconds(4));
  runner_.Exchange();
  rig_.Cancel("1");
  EXPECT_EQ(Billed(), absl::Seconds(4));
}

TEST_F(Outages, ACancelledRunIsNotBilledWhileItsGrantKeptGettingLost) {
  runner_.LoseNextReply();
  v1::ExchangeRequest empty_handed;
  rig_.Pass(absl::Seconds(20));
  runner_.Send(empty_handed);
  rig_.Cancel("1");
  EXPECT_EQ(Billed(), absl::ZeroDuration());
}

TEST_F(Outages, ATaskThatMakesRunnersUnhealthyStopsBeingRequeued) {
  for (int i = 0; i < 4; ++i) {
    ASSERT_EQ(runner_.held().at(0).lease().task(), 2);
    runner_.extras.set_problem("the disk is full");
    runner_.Finish(std::nullopt);
    runner_.extras.clear_problem();
    runner_.Exchange();
  }
  EXPECT_THAT(FirstRun().result().fault(), HasSubstr("unhealthy 4 times: the disk is full"));
  EXPECT_EQ(rig_.Job("1").runs(0).cause(), v1::CAUSE_INFRASTRUCTURE);
}

TEST_F(Outages, HandingBackIsBounded) {
  for (int i = 0; i < 100; ++i) runner_.Finish(std::nullopt);
  EXPECT_THAT(FirstRun().result().fault(), HasSubstr("100 times"));
}

TEST_F(Outages, OneBadRunnerCannotUseUpATasksAttemptsWhileAnotherIsBusy) {
  FakeRunner& busy = rig_.AddRunner();
  const auto fail_the_first_run = [&] {
    while (!runner_.held().empty()) {
      const v1::Grant grant = runner_.held().front();
      runner_.Finish(grant.lease().task() == 2 ? Lost() : RightAnswer(grant));
    }
  };
  for (int i = 0; i < 20; ++i) {
    fail_the_first_run();
    if (i == 10) rig_.Restart();
    rig_.Pass(kLease / 2);
    busy.Exchange();
    runner_.Exchange();
  }
  EXPECT_EQ(FirstRun().attempts_size(), 2);
  FinishAllTasks(busy);
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST(Restart, DropsNoProbeThatRunsAheadOnARunnerThatHasYetToCall) {
  Rig rig;
  FakeRunner& small = rig.AddRunner();
  FakeRunner& large = rig.AddRunner({.slots = 4});
  const History history(std::string(100, 'b'));
  Must(rig.Submit(kDefaultTenant, "spec { bisection { fix { revision: 'fix' } } }"));
  while (small.held().size() + large.held().size() < 5) {
    FakeRunner& runner = small.held().empty() ? large : small;
    runner.Finish(history("", runner.held().at(0).task()));
  }

  rig.Restart();
  const std::size_t rows = rig.Ledger().size();
  small.Finish(std::nullopt);
  EXPECT_THAT(rig.Ledger(), SizeIs(rows + 1));
}

}  // namespace
}  // namespace faultline::testing
