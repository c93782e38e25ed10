#include <fmt/core.h>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

v1::JobSpec ChangedTestsSpec() {
  return Parse<v1::JobSpec>(R"(command { directory: "docs" env { key: "A" value: "1" } }
                               time_travel { fix { revision: "v2" } })");
}

PlanRun ProveChanged(Answers answers, const v1::JobSpec& spec = ChangedTestsSpec()) {
  v1::TaskResult fix = FixAnswer();
  v1::Fix& described = *fix.mutable_inspect()->mutable_fix();
  described.mutable_project()->add_test_command("pytest");
  described.add_added_names("fee");
  answers.emplace("resolve/fix", fix);
  return RunPlanToEnd(spec, AnswersByStep(std::move(answers)));
}

// Proves one case for each result in `before`. All cases pass on the fix.
PlanRun ProveCases(const std::vector<v1::TaskResult>& before) {
  Answers answers;
  std::string tests;
  for (std::size_t number = 1; number <= before.size(); ++number) {
    tests += fmt::format("tests {{ path: 'a.py' name: 't{0}' argv: ['pytest', 't{0}'] }}", number);
    answers.emplace(fmt::format("case-{}/before/*", number), before[number - 1]);
    answers.emplace(fmt::format("case-{}/fix/*", number), Passed());
    answers.emplace(fmt::format("case-{}/fatal-edit", number), Passed());
  }
  answers.emplace("list/tests", Answer("changed_tests {" + tests + "}"));
  return ProveChanged(std::move(answers));
}

TEST(ChangedTests, ProvenIfOneCaseIs) {
  const PlanRun plan_run = ProveCases({Passed(), Failed(), Lost()});
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_PROVEN);
  EXPECT_THAT(plan_run.reason, AllOf(HasSubstr("on it: a.py::t2"), HasSubstr("Fix a.py::t3")));

  std::vector<v1::Verdict> verdicts;
  for (const v1::PartVerdict& part : plan_run.findings.parts()) verdicts.push_back(part.verdict());
  EXPECT_THAT(verdicts,
              ElementsAre(v1::VERDICT_REJECTED, v1::VERDICT_PROVEN, v1::VERDICT_UNPROVEN));
  EXPECT_THAT(plan_run.rounds.at(2), SizeIs(18));
}

TEST(ChangedTests, RejectedOnlyIfAllAre) {
  EXPECT_EQ(ProveCases({Passed(), Passed()}).verdict, v1::VERDICT_REJECTED);
  EXPECT_EQ(ProveCases({Passed(), Lost()}).verdict, v1::VERDICT_UNPROVEN);
}

TEST(ChangedTests, EachRunsFromTheRootWithTheJobsOptions) {
  const PlanRun plan_run = ProveCases({Failed()});
  const v1::TestCommand& command = plan_run.tasks.at("case-1/fix/1").run().command();
  EXPECT_THAT(command.argv(), ElementsAre("pytest", "t1"));
  EXPECT_EQ(command.directory(), "");
  EXPECT_EQ(command.env().at("A"), "1");
}

TEST(ChangedTests, ACaseThatOnlyUsesANewNameIsUnproven) {
  const PlanRun plan_run =
      ProveCases({Failed(), Raised("missing: MISSING_MEMBER missing_name: 'fee'")});
  ExpectVerdict(plan_run, v1::VERDICT_PROVEN, "Fix a.py::t2");
}

TEST(ChangedTests, UnprovenWhenNoneIsFound) {
  const PlanRun plan_run = ProveCases({});
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_UNPROVEN);
  EXPECT_THAT(plan_run.reason, HasSubstr("Found no test case"));
}

TEST(ChangedTests, TooManyAreRefusedBeforeAnyRuns) {
  const PlanRun plan_run = ProveCases(std::vector(26, Failed()));
  EXPECT_EQ(plan_run.state, v1::JOB_STATE_REFUSED);
  EXPECT_THAT(plan_run.reason, HasSubstr("at most 25"));
  EXPECT_THAT(plan_run.tasks, SizeIs(2));
}

TEST(ChangedTests, TheWholeCommandIsProvedIfItCannotBeNarrowedOrThereAreDrafts) {
  const Answers answers = {{"list/tests", Answer("changed_tests { tests { argv: 'pytest' } }")},
                           {"before/*", Failed()},
                           {"fix/*", Passed()}};
  v1::JobSpec drafted = ChangedTestsSpec();
  drafted.mutable_time_travel()->mutable_fix()->add_drafts()->set_path("a.py");
  for (const PlanRun& plan_run : {ProveChanged(answers), ProveChanged(answers, drafted)}) {
    EXPECT_EQ(plan_run.verdict, v1::VERDICT_PROVEN);
    EXPECT_THAT(plan_run.findings.warnings(), ElementsAre(HasSubstr("the whole of `pytest`")));
  }
}

}  // namespace
}  // namespace faultline::testing
