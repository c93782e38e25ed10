// The ledger, quotas and the other limits on new work.

#include "coordinator/accounts/usage.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

constexpr absl::StatusCode kExhausted = absl::StatusCode::kResourceExhausted;
constexpr const char* kWeekly = "spec { priority: PRIORITY_WEEKLY }";

class Metering : public ::testing::Test {
 protected:
  Metering() { rig_.AddTenant("shop", "monthly_quota { seconds: 100 }"); }

  // Returns a runner that holds job 1's first run.
  FakeRunner& StartRun() {
    Must(rig_.Submit("shop"));
    FakeRunner& runner = rig_.AddRunner({.hosted = true, .pool = "linux"});
    runner.Finish(FixAnswer());
    return runner;
  }

  void Correct(int seconds, const std::string& id) {
    Must(rig_.Call(
        coordinator::CorrectUsage, rig_.As("shop"),
        fmt::format("request_id: '{}' note: 'n' sandbox_time {{ seconds: {} }}", id, seconds)));
  }

  v1::Usage Usage(const std::string& month = "2026-03") {
    const auto request = Parse<v1::GetUsageRequest>("month: '" + month + "'");
    return Must(coordinator::GetUsage(rig_.As("shop"), request, rig_.store()));
  }

  v1::UsageEntry LastRow() { return rig_.Ledger("shop").back(); }

  Rig rig_{{.max_open_jobs = 4, .max_weekly_tasks = 2}};
};

TEST_F(Metering, ARowKeepsItsJobSubmitterAndPool) {
  FakeRunner& runner = StartRun();
  rig_.Pass(absl::Seconds(9));
  runner.Finish(Failed(), absl::Seconds(7));

  const v1::UsageEntry row = LastRow();
  EXPECT_EQ(row.job_id(), "1");
  EXPECT_EQ(row.submitter(), "shop/tester");
  EXPECT_EQ(row.repository(), "https://git.example.com/shop/app.git");
  EXPECT_EQ(row.job_kind(), "time travel");
  EXPECT_EQ(row.pool(), "linux");
  EXPECT_TRUE(row.hosted());
  EXPECT_EQ(FromProto(Usage().billed()), absl::Seconds(7));
  EXPECT_THAT(rig_.Ledger(kDefaultTenant), IsEmpty());
}

TEST_F(Metering, AClaimIsBoundedByTheLease) {
  FakeRunner& runner = StartRun();
  rig_.Pass(absl::Seconds(9));
  runner.Finish(Failed(), absl::Hours(9));
  EXPECT_EQ(FromProto(LastRow().sandbox_time()), absl::Seconds(9));
  rig_.Pass(absl::Seconds(1));
  runner.Finish(Failed(), absl::Hours(-9));
  EXPECT_EQ(FromProto(LastRow().sandbox_time()), absl::ZeroDuration());
}

TEST_F(Metering, TimeLostToOurFaultsIsRecordedAndNotBilled) {
  FakeRunner& runner = StartRun();
  rig_.Pass(absl::Seconds(5));
  runner.Finish(Lost(), absl::Seconds(5));
  rig_.Pass(absl::Seconds(6));
  runner.Finish(std::nullopt, absl::Seconds(6));
  rig_.Pass(absl::Seconds(7));
  runner.Exchange();
  rig_.Pass(absl::Minutes(1));

  EXPECT_EQ(LastRow().ending(), v1::ATTEMPT_ENDING_EXPIRED);
  EXPECT_EQ(FromProto(Usage().totals(0).not_billed()), absl::Seconds(18));
  EXPECT_EQ(FromProto(Usage().billed()), absl::ZeroDuration());
}

TEST_F(Metering, ACorrectionIsOneNewRow) {
  Correct(50, "a");
  Correct(-20, "b");
  Correct(-20, "b");
  EXPECT_THAT(rig_.Ledger("shop"), SizeIs(2));
  EXPECT_EQ(FromProto(Usage().billed()), absl::Seconds(30));
  EXPECT_THAT(Usage("2026-04").totals(), IsEmpty());
}

TEST_F(Metering, AQuotaWarnsAt80PercentAndRefusesAt100) {
  Correct(79, "a");
  EXPECT_THAT(Must(rig_.Submit("shop")).warnings(), IsEmpty());
  Correct(1, "b");
  EXPECT_TRUE(IsError(rig_.Submit("shop", kWeekly).status(), kExhausted, "80%"));
  EXPECT_THAT(Must(rig_.Submit("shop")).warnings(), ElementsAre(HasSubstr("quota")));
  Correct(20, "c");
  EXPECT_TRUE(IsError(rig_.Submit("shop").status(), kExhausted, "monthly quota"));

  FinishAllTasks(rig_.AddRunner({.hosted = true}));
  EXPECT_EQ(rig_.Job("2", "shop").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Metering, WeeklyWorkStopsAt80PercentUntilTheNextMonth) {
  rig_.Restart(absl::Hours(21 * 24));
  Must(rig_.Submit("shop", kWeekly));
  Correct(80, "a");
  FakeRunner& runner = rig_.AddRunner({.hosted = true});
  EXPECT_THAT(rig_.WhyWaiting("1", "shop"), HasSubstr("80%"));

  rig_.Pass(absl::Hours(25));
  runner.Exchange();
  EXPECT_THAT(runner.held(), SizeIs(1));
}

TEST_F(Metering, WeeklyWorkIsAdmittedGraduallyAndShedFirst) {
  Must(rig_.Submit("shop", kWeekly));
  Must(rig_.Submit("shop", kWeekly));
  EXPECT_TRUE(IsError(rig_.Submit("shop", kWeekly).status(), kExhausted, "weekly"));
  FakeRunner& runner = rig_.AddRunner({.hosted = true, .slots = 10});
  runner.Finish(FixAnswer());
  EXPECT_THAT(runner.held(), SizeIs(2));

  Must(rig_.Submit("shop"));
  Must(rig_.Submit("shop"));
  rig_.Restart();
  EXPECT_TRUE(IsError(rig_.Submit("shop").status(), kExhausted, "limit is 4"));
  EXPECT_TRUE(rig_.Submit(kDefaultTenant).ok());
}

}  // namespace
}  // namespace faultline::testing
