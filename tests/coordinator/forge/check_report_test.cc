// The report that a check becomes, on any forge.

#include "coordinator/forge/check_report.h"

#include "coordinator/forge/markdown.h"
#include "coordinator/memory/mergeability.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(ForgeCheckReport, OnlyASafeOrSkippedGuardPassesAndOnlyAnAdvisoryGuardIsAdvisory) {
  for (const v1::GuardMode mode : {v1::GUARD_MODE_BLOCKING, v1::GUARD_MODE_ADVISORY}) {
    for (int verdict = v1::Verdict_MIN; verdict <= v1::Verdict_MAX; ++verdict) {
      SCOPED_TRACE(fmt::format("{} in {}", v1::Verdict_Name(verdict), v1::GuardMode_Name(mode)));
      v1::KnownRepository repository;
      repository.set_guard_mode(mode);
      auto checks = Parse<v1::Checks>("guard { state: STATE_BLOCKED }");
      checks.mutable_guard()->set_verdict(static_cast<v1::Verdict>(verdict));
      const forge::CheckReport report = coordinator::MakeCheckReport(
          "", "", coordinator::EvaluateChecks(checks, repository).guard(), {});

      const bool passes = verdict == v1::VERDICT_SAFE || verdict == v1::VERDICT_SKIPPED;
      EXPECT_NE(report.state, forge::CheckReport::State::kRunning);
      EXPECT_EQ(report.state == forge::CheckReport::State::kPassed, passes);
      EXPECT_EQ(report.advisory, !passes && mode == v1::GUARD_MODE_ADVISORY);
    }
  }
}

TEST(ForgeCheckReport, TheDescriptionIsOneLineWithTheVerdictTheJobAndTheReason) {
  const auto check = Parse<v1::Check>(
      R"(state: STATE_WARNED job_id: "7" verdict: VERDICT_INCONCLUSIVE reason: "One.\nTwo.")");
  EXPECT_EQ(coordinator::MakeCheckReport("", "", check, {}).description,
            "Advisory: INCONCLUSIVE (job 7). One. Two.");
}

TEST(ForgeMarkdown, TextCannotLeaveItsCodeSpan) {
  EXPECT_EQ(coordinator::CodeSpan("a ``@team`\n\n<img src=x> [b](c) fixes #1\\"),
            "`a ''@team'  <img src=x> [b](c) fixes #1\\`");
  EXPECT_EQ(coordinator::CodeSpan(" \n"), "(none)");
}

}  // namespace
}  // namespace faultline::testing
