#include "coordinator/forge/report.h"

#include <set>

#include "coordinator/forge/markdown.h"
#include "coordinator/memory/mergeability.h"
#include "tests/coordinator/forge/fixture.h"

namespace faultline::testing {
namespace {

using coordinator::Report;
using ForgeReport = ForgeTest;

Report ReportOf(const std::string& commit, const std::string& check) {
  return {coordinator::kGuardCheck, commit, Parse<v1::Check>(check)};
}

std::string Repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(ForgeColours, OnlyASafeOrSkippedGuardIsGreenAndOnlyAnAdvisoryOneIsNeutral) {
  for (const v1::GuardMode mode : {v1::GUARD_MODE_BLOCKING, v1::GUARD_MODE_ADVISORY}) {
    for (int verdict = v1::Verdict_MIN; verdict <= v1::Verdict_MAX; ++verdict) {
      SCOPED_TRACE(fmt::format("{} in {}", v1::Verdict_Name(verdict), v1::GuardMode_Name(mode)));
      v1::KnownRepository repository;
      repository.set_guard_mode(mode);
      auto checks = Parse<v1::Checks>("guard { state: STATE_BLOCKED }");
      checks.mutable_guard()->set_verdict(static_cast<v1::Verdict>(verdict));
      const Report report = {.check = coordinator::EvaluateChecks(checks, repository).guard()};

      const bool good = verdict == v1::VERDICT_SAFE || verdict == v1::VERDICT_SKIPPED;
      const std::string conclusion = CheckRunOf(report).conclusion();
      EXPECT_EQ(StatusOf(report).state() == "success", good);
      EXPECT_EQ(conclusion == "success", good);
      EXPECT_EQ(conclusion == "neutral", !good && mode == v1::GUARD_MODE_ADVISORY);
      EXPECT_THAT(conclusion, ::testing::AnyOf("success", "neutral", "failure", "action_required"));
    }
  }
}

TEST(ForgeMarkdown, TextCannotLeaveItsCodeSpan) {
  EXPECT_EQ(coordinator::Literal("a ``@team`\n\n<img src=x> [b](c) fixes #1\\"),
            "`a ''@team'  <img src=x> [b](c) fixes #1\\`");
  EXPECT_EQ(coordinator::Literal(" \n"), "(none)");
}

TEST_F(ForgeReport, AJobHasOneCheckRunThatFollowsIt) {
  const Report running = ReportOf(root_, "state: STATE_RUNNING job_id: '7'");
  forge_.Control({"trouble", "checks/create", "lost answer"});
  EXPECT_TRUE(absl::IsUnavailable(Publish(running, api_)));
  Must(Publish(running, api_));
  EXPECT_EQ(forge_.StateOf(root_), "in_progress");
  EXPECT_EQ(forge_.Requests("checks/update"), 0);

  const std::string ended = "job_id: '7' verdict: VERDICT_INCONCLUSIVE ";
  Must(Publish(ReportOf(root_, ended + "state: STATE_BLOCKED"), api_));
  EXPECT_EQ(forge_.StateOf(root_), "action_required");
  Must(Publish(ReportOf(root_, ended + "state: STATE_WAIVED waiver { reason: '@all ok' }"), api_));
  const auto runs = forge_.CheckRuns(root_);
  ASSERT_EQ(runs.check_runs_size(), 1);
  EXPECT_EQ(runs.check_runs(0).conclusion(), "success");
  EXPECT_THAT(runs.check_runs(0).output().summary(), HasSubstr("`@all ok`"));

  Must(Publish(ReportOf(root_, "state: STATE_RUNNING job_id: '8'"), api_));
  EXPECT_EQ(forge_.StateOf(root_), "in_progress");
}

TEST_F(ForgeReport, ManyLongFindingsFitTheLimitsAndArriveOnceDespiteLostAnswers) {
  Report report = ReportOf(root_, "state: STATE_BLOCKED job_id: '7' verdict: VERDICT_RECUR");
  report.check.set_reason(Repeated("語", 30'000));
  for (int i = 1; i <= 170; ++i) {
    v1::PartVerdict& part = *report.job.add_parts();
    part.set_name(Repeated("é", 300));
    part.set_reason(Repeated("語", i == 170 ? 30'000 : 300));
    part.set_verdict(i == 170 ? v1::VERDICT_RECUR : v1::VERDICT_INCONCLUSIVE);
    part.mutable_place()->set_path("pricing.py");
    part.mutable_place()->set_first_line(i);
  }
  forge_.Control({"trouble", "checks/update", "lost answer", "outage"});
  EXPECT_FALSE(Publish(report, api_).ok());
  EXPECT_FALSE(Publish(report, api_).ok());
  Must(Publish(report, api_));
  Must(Publish(report, api_));
  EXPECT_EQ(forge_.Requests("checks/update"), 4);

  const github::v1::Output output = forge_.CheckRuns(root_).check_runs(0).output();
  std::set<uint32_t> lines;
  for (const auto& annotation : output.annotations()) lines.insert(annotation.start_line());
  ASSERT_EQ(output.annotations_size(), 170);
  EXPECT_THAT(lines, SizeIs(170));
  EXPECT_EQ(output.annotations(0).annotation_level(), "failure");
  EXPECT_THAT(output.summary(), AllOf(HasSubstr("- **RECUR**"), ::testing::EndsWith(" more")));
}

TEST_F(ForgeReport, ATokenSetsEachStatusOnce) {
  github::Session session = SessionAs({.token = forge_.Secret("token")});
  github::RepositoryApi api = ApiOf(session);
  Report report = ReportOf(root_, "state: STATE_RUNNING job_id: '7'");
  Must(Publish(report, api));
  EXPECT_EQ(forge_.StateOf(root_), "pending");

  report = ReportOf(root_, "state: STATE_WARNED job_id: '7' verdict: VERDICT_INCONCLUSIVE");
  report.check.set_reason("🔥\n" + Repeated("é", 200));
  Must(Publish(report, api));
  Must(Publish(report, api));
  const auto statuses = forge_.Statuses(root_);
  ASSERT_EQ(statuses.statuses_size(), 2);
  EXPECT_EQ(statuses.statuses(1).state(), "error");
  EXPECT_THAT(statuses.statuses(1).description(),
              StartsWith("Advisory: INCONCLUSIVE (job 7). ? é"));
}

}  // namespace
}  // namespace faultline::testing
