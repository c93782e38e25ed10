// The schedule of weekly re-proofs.

#include <map>
#include <random>
#include <set>

#include "coordinator/accounts/tenants.h"
#include "coordinator/accounts/usage.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/tests.h"
#include "scheduler/weeks.h"
#include "tests/coordinator/memory/memory_rig.h"

namespace faultline::testing {
namespace {

using scheduler::WeekOf;

constexpr absl::Duration kDay = absl::Hours(24);

// The rig starts on Tuesday 2026-03-10.
class Weekly : public MemoryRig {
 protected:
  Weekly() {
    for (const char fix : {'1', '2', '3'}) Remember(fix);
  }

  void TurnOn() { Must(Call(coordinator::UpdateLabs, "weekly_reproof: true")); }

  void RunFor(absl::Duration time) {
    for (; time > absl::ZeroDuration(); time -= absl::Hours(1)) {
      rig_.Pass(absl::Hours(1));
      Work();
    }
  }

  // Returns the weeks in which the test was re-proved, newest first. Each test has its own
  // incident.
  std::vector<std::string> Sundays(const std::string& test) {
    const auto history =
        Must(Read(coordinator::ListTrials, fmt::format("incident_id: '{}' page_size: 500", test)));
    std::vector<std::string> sundays;
    for (const v1::Trial& trial : history.trials()) {
      if (!trial.week().empty()) sundays.push_back(trial.week());
    }
    return sundays;
  }
};

TEST(Weeks, StartOnSundayInUtc) {
  const absl::Time sunday = absl::FromCivil(absl::CivilDay(2026, 3, 15), absl::UTCTimeZone());
  EXPECT_EQ(scheduler::WeekStartDate(WeekOf(sunday)), "2026-03-15");
  EXPECT_EQ(scheduler::WeekStartDate(WeekOf(sunday - absl::Seconds(1))), "2026-03-08");
  EXPECT_LT(scheduler::WeeklySlot(WeekOf(sunday), "shop", 999, 1000), sunday + kDay);
  EXPECT_NE(scheduler::WeeklySlot(1, "shop", 0, 1), scheduler::WeeklySlot(1, "bank", 0, 1));
}

TEST_F(Weekly, IsOffUntilTurnedOn) {
  RunFor(14 * kDay);
  EXPECT_THAT(Sundays("1"), IsEmpty());
}

TEST_F(Weekly, IsSpreadOverSundayAndMeteredAsWeeklyWork) {
  TurnOn();
  RunFor(5 * kDay);
  EXPECT_THAT(Sundays("1"), IsEmpty());
  const std::size_t rows = rig_.Ledger().size();

  RunFor(kDay);
  const auto started = [&](const char* test) {
    const v1::Job job = rig_.Job(Test(test).reproof().job_id());
    EXPECT_EQ(job.spec().priority(), v1::PRIORITY_WEEKLY);
    return FromProto(job.create_time());
  };
  EXPECT_GT(started("2") - started("1"), absl::Hours(5));
  EXPECT_GT(started("3") - started("2"), absl::Hours(5));
  EXPECT_THAT(Sundays("3"), ElementsAre("2026-03-15"));
  EXPECT_GT(rig_.Ledger().size(), rows);
}

TEST_F(Weekly, SkipsAQuarantinedTestAndOneAlreadyReproved) {
  TurnOn();
  Must(Call(coordinator::QuarantineTest, "id: '1' reason: 'r'"));
  RunFor(5 * kDay + absl::Hours(1));
  Examine("3", "kind: KIND_WEEKLY_REPROOF");
  RunFor(2 * kDay);
  EXPECT_THAT(Sundays("1"), IsEmpty());
  EXPECT_THAT(Sundays("3"), SizeIs(1));
}

TEST_F(Weekly, CatchesUpAfterDowntimeAndReportsWholeWeeksThatItMissed) {
  TurnOn();
  rig_.Restart(8 * kDay);
  RunFor(absl::Hours(1));
  EXPECT_THAT(Sundays("3"), ElementsAre("2026-03-15"));
  EXPECT_THAT(Events("reproof.missed"), IsEmpty());

  rig_.Restart(21 * kDay);
  RunFor(kDay);
  EXPECT_THAT(Sundays("3"), ElementsAre("2026-04-05", "2026-03-15"));
  ASSERT_THAT(Events("reproof.missed"), SizeIs(1));
  EXPECT_THAT(Events("reproof.missed")[0].text(), HasSubstr("2 weeks from 2026-03-22"));
}

TEST_F(Weekly, ReportsAWeekThatTheQuotaHadNoRoomFor) {
  TurnOn();
  Must(
      Call(coordinator::UpdateTenant, "name: 'default' limits { monthly_quota { seconds: 100 } }"));
  Must(Call(coordinator::CorrectUsage, "request_id: 'r' note: 'n' sandbox_time { seconds: 90 }"));
  RunFor(13 * kDay);
  EXPECT_THAT(Sundays("1"), IsEmpty());
  ASSERT_THAT(Events("reproof.missed"), SizeIs(1));
  EXPECT_THAT(Events("reproof.missed")[0].text(),
              AllOf(HasSubstr("2026-03-15"), HasSubstr("3 tests")));
}

TEST_F(Weekly, ReportsAReproofThatNoRunnerTook) {
  TurnOn();
  rig_.Pass(13 * kDay);
  EXPECT_THAT(Events("reproof.missed"), SizeIs(3));
  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_STILL_GUARDING);
}

TEST_F(Weekly, ReportsAReproofThatSettledNothing) {
  undone_ = DidNotRun(v1::CAUSE_IMPORT_ERROR);
  Examine("1");
  EXPECT_THAT(Events("reproof.missed"), IsEmpty());

  Examine("1", "kind: KIND_WEEKLY_REPROOF");
  on_main_ = DidNotRun(v1::CAUSE_TOOL_MISSING);
  Examine("2", "kind: KIND_WEEKLY_REPROOF");
  EXPECT_THAT(Events("reproof.missed"), SizeIs(2));
  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_STILL_GUARDING);
}

class AYear : public Weekly, public ::testing::WithParamInterface<int> {};

TEST_P(AYear, WithOutagesAndClockStepsGivesEachTestOneReproofAWeek) {
  TurnOn();
  std::mt19937 random(GetParam());
  const auto hours = [&](int max) { return absl::Hours(1 + random() % max); };
  const absl::Time start = rig_.now().wall;

  // A week must have a re-proof if the coordinator was up for an hour of it after its Sunday.
  std::set<std::string> owed;
  while (rig_.now().wall < start + 365 * kDay) {
    for (absl::Duration up = hours(100); up > absl::ZeroDuration(); up -= absl::Hours(1)) {
      const absl::Time now = rig_.now().wall;
      const uint32_t week = WeekOf(now);
      RunFor(absl::Hours(1));
      const bool after_sunday = now >= scheduler::StartOfWeek(week) + kDay;
      if (week > WeekOf(start) && after_sunday && WeekOf(rig_.now().wall) == week) {
        owed.insert(scheduler::WeekStartDate(week));
      }
    }
    const unsigned fault = random() % 10;
    if (fault < 5) rig_.Restart(hours(60));
    if (fault == 5) rig_.Restart();
    if (fault == 6 || fault == 7) rig_.StepWallClock(-hours(100));
    if (fault == 8) rig_.StepWallClock(hours(30));
  }

  ASSERT_GE(owed.size(), 48);
  for (const char* test : {"1", "2", "3"}) {
    std::map<std::string, int> counts;
    for (const std::string& sunday : Sundays(test)) EXPECT_EQ(++counts[sunday], 1) << sunday;
    for (const std::string& sunday : owed) EXPECT_EQ(counts[sunday], 1) << test << ", " << sunday;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AYear, ::testing::Range(0, 3));

}  // namespace
}  // namespace faultline::testing
