// Health checks, and whether a commit may be merged.

#include "coordinator/memory/checks.h"

#include "common/limits.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/tenants.h"
#include "coordinator/accounts/usage.h"
#include "coordinator/memory/errands.h"
#include "coordinator/memory/mergeability.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/submission.h"
#include "coordinator/memory/tests.h"
#include "tests/coordinator/memory/memory_rig.h"

namespace faultline::testing {
namespace {

using v1::Check;

const std::string kHead = CommitId('b');

TEST(Mergeability, FollowsItsTable) {
  struct Row {
    std::string settings, checks;
    bool mergeable;
  };
  const std::string blocking = "tests: 1 guard_mode: GUARD_MODE_BLOCKING";
  const std::string advisory = "tests: 1 guard_mode: GUARD_MODE_ADVISORY";
  const std::string gated = advisory + " gate: true";
  const auto ended = [](const char* check, const char* verdict, const char* rest = "") {
    return fmt::format("{} {{ state: STATE_BLOCKED verdict: VERDICT_{} {} }}", check, verdict,
                       rest);
  };
  const std::vector<Row> rows = {
      {blocking, "", false},
      {blocking, "guard { state: STATE_RUNNING }", false},
      {blocking, ended("guard", "SAFE"), true},
      {blocking, ended("guard", "SKIPPED"), true},
      {blocking, ended("guard", "RECUR"), false},
      {blocking, ended("guard", "INCONCLUSIVE"), false},
      {blocking, ended("guard", "UNSPECIFIED"), false},
      {blocking, ended("guard", "RECUR", "waiver {}"), true},
      {advisory, ended("guard", "RECUR"), true},
      {advisory, "", true},
      {gated, "", false},
      {gated, "gate { state: STATE_RUNNING waiver {} }", false},
      {gated, ended("gate", "PASSED"), true},
      {gated, ended("gate", "WEAK"), false},
      {gated, ended("gate", "FAILED"), false},
      {gated, ended("gate", "FLAKY"), false},
      {gated, ended("gate", "WEAK", "waiver {}"), true},
  };
  for (const auto& [settings, checks, mergeable] : rows) {
    const v1::Checks judged =
        coordinator::Judge(Parse<v1::Checks>(checks), Parse<v1::KnownRepository>(settings));
    EXPECT_EQ(judged.mergeable(), mergeable) << settings << ", " << checks;
  }
}

class Checks : public MemoryRig {
 protected:
  Checks() { Remember(); }

  void Propose(const std::string& base = kMain, const std::string& head = kHead) {
    Must(rig_.Ask<v1::Checks>([&](Turn& turn) {
      return coordinator::StartPullRequestChecks(rig_.As(kDefaultTenant), kShop, 7, base, head,
                                                 turn);
    }));
  }

  v1::Checks Of(const std::string& head = kHead) {
    return Must(coordinator::ReadChecks(rig_.store(), kDefaultTenant, kShop, head));
  }

  const std::string about_ = Shop("repository") + "commit: '" + kHead + "' ";
};

TEST_F(Checks, ARecurrenceBlocksUntilThatCommitIsOverridden) {
  on_change_ = Failed();
  Propose();
  EXPECT_EQ(Of().guard().state(), Check::STATE_RUNNING);
  Work();
  EXPECT_EQ(Of().guard().state(), Check::STATE_BLOCKED);
  EXPECT_THAT(Events("guard.recurred"), SizeIs(1));

  EXPECT_TRUE(IsBadInput(Call(coordinator::OverrideGuard, about_).status(), "reason"));
  EXPECT_TRUE(Must(Call(coordinator::OverrideGuard, about_ + "reason: 'Meant'")).mergeable());
  const v1::AuditEvent audited = Must(Read(coordinator::ListAuditEvents, "")).events(0);
  EXPECT_EQ(audited.actor(), "default/tester");
  EXPECT_THAT(audited.action(), AllOf(HasSubstr(kHead), HasSubstr("Meant")));

  Propose(kMain, CommitId('c'));
  Work();
  EXPECT_FALSE(Of(CommitId('c')).mergeable());
}

TEST_F(Checks, AnAdvisoryGuardWarnsAndIsNeverGreenWithoutAConclusion) {
  Must(Call(coordinator::SetRepository, Shop("url") + "guard_mode: GUARD_MODE_ADVISORY"));
  on_change_ = Lost();
  Propose();
  Work();
  EXPECT_EQ(Of().guard().state(), Check::STATE_WARNED);
  EXPECT_TRUE(Of().mergeable());
}

TEST_F(Checks, AMovedBaseRunsTheCheckAgain) {
  Propose();
  const std::string first = Of().guard().job_id();
  Propose();
  EXPECT_EQ(Of().guard().job_id(), first);

  Propose(CommitId('d'));
  EXPECT_EQ(rig_.Job(first).state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(Of().guard().state(), Check::STATE_RUNNING);
  Work();
  EXPECT_TRUE(Of().mergeable());

  Propose(CommitId('e'));
  EXPECT_FALSE(Of().mergeable());
}

TEST_F(Checks, AGuardRunsAgainOnceTheMemoryHasChanged) {
  const auto tests_run = [this] {
    Propose();
    Work();
    return rig_.Job(Of().guard().job_id()).parts_size();
  };
  EXPECT_EQ(tests_run(), 1);
  Remember('2');
  EXPECT_EQ(tests_run(), 2);
  Must(Call(coordinator::QuarantineTest, "id: '1' reason: 'r'"));
  EXPECT_EQ(tests_run(), 1);
  Must(Call(coordinator::ReleaseTest, "id: '1'"));
  EXPECT_EQ(tests_run(), 2);

  const std::string last = Of().guard().job_id();
  Propose();
  EXPECT_EQ(Of().guard().job_id(), last);
}

TEST_F(Checks, AResultForAnEarlierBaseIsWithdrawnIfNoJobCanStart) {
  Propose();
  Work();
  ASSERT_TRUE(Of().mergeable());
  Must(
      Call(coordinator::UpdateTenant, "name: 'default' limits { monthly_quota { seconds: 100 } }"));
  Must(Call(coordinator::CorrectUsage, "request_id: 'r' note: 'n' sandbox_time { seconds: 100 }"));

  absl::StatusOr<v1::Checks> refusal;
  rig_.Step({[&](Turn& turn) {
    refusal = coordinator::StartPullRequestChecks(rig_.As(kDefaultTenant), kShop, 7, CommitId('d'),
                                                  kHead, turn);
    return absl::OkStatus();
  }});
  EXPECT_TRUE(absl::IsResourceExhausted(refusal.status()));
  EXPECT_FALSE(Of().mergeable());
}

TEST_F(Checks, AMemoryTooLargeToHandToARunnerIsRefused) {
  const auto start = [this](Turn& turn) -> absl::StatusOr<v1::Job> {
    v1::JobSpec spec;
    spec.mutable_health();
    spec.add_tests()->mutable_name()->resize(kMaxMessageBytes / 2, 'x');
    ASSIGN_OR_RETURN(const auto* job, coordinator::StartJob(rig_.As(kDefaultTenant), spec, turn));
    return job->job();
  };
  EXPECT_TRUE(
      IsError(rig_.Ask<v1::Job>(start).status(), absl::StatusCode::kFailedPrecondition, "12 MiB"));
}

TEST_F(Checks, NoCallerCanTakeTheRequestIdOfAHealthCheck) {
  EXPECT_TRUE(
      IsBadInput(Call(coordinator::ExamineTest, "id: '1' request_id: 'faultline/x'").status(),
                 "the coordinator's own"));
}

TEST_F(Checks, AUsersJobNeverStandsInForAPullRequestsCheck) {
  const std::string own = fmt::format("guard {{ base: '{}' head: '{}' }}", kMain, kHead);
  Run(own);
  EXPECT_TRUE(Of().mergeable());

  on_change_ = Failed();
  Propose();
  Work();
  on_change_ = Passed();
  EXPECT_EQ(Run(own).verdict(), v1::VERDICT_SAFE);
  EXPECT_FALSE(Of().mergeable());
}

TEST_F(Checks, AUsersRecurrenceStandsUntilItsTestPasses) {
  const auto guard_against = [this](const std::string& base) {
    return Run(fmt::format("guard {{ base: '{}' head: '{}' }}", base, kHead));
  };
  on_change_ = Failed();
  guard_against(kMain);
  const v1::Job empty = guard_against(kHead);
  EXPECT_EQ(empty.verdict(), v1::VERDICT_SKIPPED);
  EXPECT_THAT(empty.warnings(), ElementsAre(HasSubstr("test 1 recurred")));
  on_change_ = Lost();
  guard_against(kMain);
  EXPECT_EQ(Of().guard().verdict(), v1::VERDICT_RECUR);

  on_change_ = Passed();
  guard_against(CommitId('d'));
  EXPECT_TRUE(Of().mergeable());
}

TEST_F(Checks, AGateIsAcceptedOnlyOnceItHasEnded) {
  Must(Call(coordinator::SetRepository, Shop("url") + "gate: true"));
  Propose();
  EXPECT_TRUE(
      absl::IsFailedPrecondition(Call(coordinator::AcceptGate, about_ + "reason: 'r'").status()));
  rig_.Cancel(Of().gate().job_id());
  Work();
  EXPECT_FALSE(Of().mergeable());
  EXPECT_TRUE(Must(Call(coordinator::AcceptGate, about_ + "reason: 'r'")).mergeable());
}

TEST_F(Checks, AQuarantinedTestIsLeftOutAndAStrangeRepositoryRefused) {
  Remember('2');
  Must(Call(coordinator::QuarantineTest, "id: '1' reason: 'r'"));
  const v1::Job guard = Run("guard { head: '" + kHead + "' }");
  ASSERT_THAT(guard.parts(), SizeIs(1));
  EXPECT_EQ(guard.parts(0).test_id(), "2");
  EXPECT_TRUE(IsError(rig_.Call(coordinator::SubmitJob, rig_.As(kDefaultTenant),
                                "spec { repository { url: '/other' } guard { head: 'x' } }")
                          .status(),
                      absl::StatusCode::kNotFound, "no memory"));
}

TEST_F(Checks, HealthFollowsMainAndIgnoresNoise) {
  on_main_ = Failed();
  Run("health {}");
  EXPECT_EQ(Test("1").health(), v1::HEALTH_FAILING_ON_MAIN);
  EXPECT_THAT(Must(Call(coordinator::ExamineTest, "id: '1' kind: KIND_WEEKLY_REPROOF")).skipped(),
              HasSubstr("failing on main"));

  on_main_ = Lost();
  Run("health {}");
  on_main_ = Passed();
  EXPECT_THAT(Run("health { on: 'a-branch' }").warnings(), SizeIs(1));
  EXPECT_EQ(Test("1").health(), v1::HEALTH_FAILING_ON_MAIN);

  Run("health {}");
  EXPECT_EQ(Test("1").health(), v1::HEALTH_PASSING);
  EXPECT_THAT(Events("test.failing"), SizeIs(1));
  EXPECT_THAT(Events("test.healthy"), SizeIs(1));
}

TEST_F(Checks, ABackfillProvesOnlyFixesThatHaveNoTestYet) {
  const std::string backfill =
      "admission { skip_epicenter: true } backfill { since { seconds: 1 } }";
  EXPECT_THAT(Run(backfill).follow_ups(), SizeIs(1));
  EXPECT_EQ(Test("2").test().fix_commit(), CommitId('2'));
  EXPECT_THAT(Run(backfill).follow_ups(), IsEmpty());
}

}  // namespace
}  // namespace faultline::testing
