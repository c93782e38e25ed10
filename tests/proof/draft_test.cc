#include <fmt/core.h>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

constexpr const char* kCase =
    "name: 'test_a.py::new' argv: ['pytest', 'new'] files { path: 'test_a.py' digest: 'd' }";
constexpr const char* kWholeCommand = "argv: 'make' files { path: 'test_a.py' digest: 'd' }";

void AddRound(Answers& answers, int number, const v1::TaskResult& before,
              const v1::TaskResult& on_fix = Passed(), const std::string& draft = kCase) {
  const std::string name = fmt::format("draft-{}", number);
  answers[name] = Parse<v1::TaskResult>("draft {" + draft + "}");
  answers[name + "/before/*"] = before;
  answers[name + "/fix/*"] = on_fix;
  answers[name + "/fatal-edit"] = Failed();
}

PlanRun Draft(Answers answers, const std::string& more = "") {
  answers.emplace("resolve/fix", FixAnswer());
  answers.emplace("keep/files", Answer("kept_files {}"));
  auto spec = Parse<v1::JobSpec>(R"(command { argv: 'pytest' } admission { incident_id: '1' }
                                    draft { focus: 'cents' fix { revision: 'v2' } })");
  spec.MergeFrom(Parse<v1::JobSpec>(more));
  return RunPlanToEnd(spec, AnswersByStep(std::move(answers)));
}

TEST(Draft, IsProvenByTimeTravelAndRecordedWithItsFiles) {
  Answers answers;
  AddRound(answers, 1, Failed());
  const PlanRun plan_run = Draft(answers);
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_PROVEN);
  EXPECT_EQ(plan_run.tasks.at("draft-1").draft().focus(), "cents");
  EXPECT_TRUE(plan_run.findings.drafts(0).proven());
  ASSERT_EQ(plan_run.findings.proofs_size(), 1);
  EXPECT_EQ(plan_run.findings.proofs(0).drafts(0).path(), "test_a.py");
  for (const char* step : {"draft-1/before/3", "draft-1/fix/3"}) {
    const v1::RunTask& run = plan_run.tasks.at(step).run();
    EXPECT_THAT(run.command().argv(), ElementsAre("pytest", "new"));
    EXPECT_TRUE(run.tree().edits().rbegin()->put_file().tests_only());
  }
}

TEST(Draft, IsRedraftedThreeTimesWithFeedbackAndIsThenUnproven) {
  v1::TaskResult red = Failed();
  red.mutable_run()->mutable_failures(0)->mutable_symptom()->set_excerpt("> assert wrong");
  Answers answers = {{"draft-1", Parse<v1::TaskResult>("draft { problem: 'Not a test file.' }")}};
  AddRound(answers, 2, red, red);
  AddRound(answers, 3, DidNotRun(v1::CAUSE_IMPORT_ERROR));
  AddRound(answers, 4, Passed());
  const PlanRun plan_run = Draft(answers);
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_UNPROVEN);
  EXPECT_THAT(plan_run.reason, AllOf(HasSubstr("4 drafts"), HasSubstr("does not catch the bug")));
  EXPECT_THAT(plan_run.findings.proofs(), IsEmpty());

  const auto& rounds = plan_run.tasks.at("draft-4").draft().rounds();
  ASSERT_THAT(rounds, SizeIs(3));
  EXPECT_EQ(rounds[0].feedback(), "Not a test file.");
  EXPECT_THAT(rounds[1].feedback(),
              AllOf(HasSubstr("fails on the fix too"), HasSubstr("> assert")));
  EXPECT_THAT(rounds[2].feedback(), HasSubstr("import error"));
}

TEST(Draft, AFaultOutsideTheDraftEndsTheJobWithoutRedrafting) {
  for (const v1::TaskResult& run : {Lost(), DidNotRun(v1::CAUSE_SETUP_ERROR)}) {
    Answers answers;
    AddRound(answers, 1, run);
    const PlanRun plan_run = Draft(answers);
    EXPECT_EQ(plan_run.verdict, v1::VERDICT_UNPROVEN);
    EXPECT_EQ(plan_run.findings.drafts_size(), 1);
  }
  EXPECT_EQ(Draft({{"draft-1", Lost()}}).state, v1::JOB_STATE_ABORTED);
}

TEST(Draft, GetsNoCreditForWhatTheFixsOwnTestsCatch) {
  const auto with_control = [](const v1::TaskResult& before) {
    Answers answers = {{"no-draft/before", before}, {"no-draft/fix", Passed()}};
    AddRound(answers, 1, Failed(), Passed(), kWholeCommand);
    return Draft(answers).verdict;
  };
  EXPECT_EQ(with_control(Passed()), v1::VERDICT_PROVEN);
  EXPECT_EQ(with_control(Failed()), v1::VERDICT_UNPROVEN);
  EXPECT_EQ(with_control(Lost()), v1::VERDICT_UNPROVEN);
}

TEST(Draft, BadInputIsRefusedBeforeAModelIsAsked) {
  EXPECT_THAT(Draft({}, "command { directory: 'docs' }").reason, HasSubstr("repository's root"));
  EXPECT_THAT(Draft({}, "draft { focus: '" + std::string(2001, 'x') + "' }").reason,
              HasSubstr("2000 bytes"));
  EXPECT_THAT(Draft({{"resolve/fix", Answer("fix {}")}}).reason, HasSubstr("no source file"));
}

}  // namespace
}  // namespace faultline::testing
