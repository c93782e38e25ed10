#include <fmt/core.h>

#include "tests/proof/support/play.h"

namespace faultline::testing {
namespace {

v1::JobSpec ChangedTestsSpec() {
  return Parse<v1::JobSpec>(R"(command { directory: "docs" env { key: "A" value: "1" } }
                               time_travel { fix { revision: "v2" } })");
}

Played ProveChanged(Answers answers, const v1::JobSpec& spec = ChangedTestsSpec()) {
  v1::TaskResult fix = TheFix();
  v1::Fix& described = *fix.mutable_inspect()->mutable_fix();
  described.mutable_project()->add_test_command("pytest");
  described.add_added_names("fee");
  answers.emplace("resolve/fix", fix);
  return Play(spec, Script(std::move(answers)));
}

// One case for each result before the fix. All pass on the fix.
Played ProveCases(const std::vector<v1::TaskResult>& before) {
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
  const Played played = ProveCases({Passed(), Failed(), Lost()});
  EXPECT_EQ(played.verdict, v1::VERDICT_PROVEN);
  EXPECT_THAT(played.reason, AllOf(HasSubstr("on it: a.py::t2"), HasSubstr("Mend a.py::t3")));

  std::vector<v1::Verdict> verdicts;
  for (const v1::PartVerdict& part : played.findings.parts()) verdicts.push_back(part.verdict());
  EXPECT_THAT(verdicts,
              ElementsAre(v1::VERDICT_REJECTED, v1::VERDICT_PROVEN, v1::VERDICT_UNPROVEN));
  EXPECT_THAT(played.rounds.at(2), SizeIs(18));
}

TEST(ChangedTests, RejectedOnlyIfAllAre) {
  EXPECT_EQ(ProveCases({Passed(), Passed()}).verdict, v1::VERDICT_REJECTED);
  EXPECT_EQ(ProveCases({Passed(), Lost()}).verdict, v1::VERDICT_UNPROVEN);
}

TEST(ChangedTests, EachRunsFromTheRootWithTheJobsOptions) {
  const Played played = ProveCases({Failed()});
  const v1::TestCommand& command = played.tasks.at("case-1/fix/1").run().command();
  EXPECT_THAT(command.argv(), ElementsAre("pytest", "t1"));
  EXPECT_EQ(command.directory(), "");
  EXPECT_EQ(command.env().at("A"), "1");
}

TEST(ChangedTests, ACaseThatOnlyUsesANewNameIsUnproven) {
  const Played played =
      ProveCases({Failed(), Raised("missing: MISSING_MEMBER missing_name: 'fee'")});
  ExpectVerdict(played, v1::VERDICT_PROVEN, "Mend a.py::t2");
}

TEST(ChangedTests, UnprovenWhenNoneIsFound) {
  const Played played = ProveCases({});
  EXPECT_EQ(played.verdict, v1::VERDICT_UNPROVEN);
  EXPECT_THAT(played.reason, HasSubstr("Found no test case"));
}

TEST(ChangedTests, TooManyAreRefusedBeforeAnyRuns) {
  const Played played = ProveCases(std::vector(26, Failed()));
  EXPECT_EQ(played.state, v1::JOB_STATE_REFUSED);
  EXPECT_THAT(played.reason, HasSubstr("at most 25"));
  EXPECT_THAT(played.tasks, SizeIs(2));
}

TEST(ChangedTests, TheWholeCommandIsProvedIfItCannotBeNarrowedOrThereAreDrafts) {
  const Answers answers = {{"list/tests", Answer("changed_tests { tests { argv: 'pytest' } }")},
                           {"before/*", Failed()},
                           {"fix/*", Passed()}};
  v1::JobSpec drafted = ChangedTestsSpec();
  drafted.mutable_time_travel()->mutable_fix()->add_drafts()->set_path("a.py");
  for (const Played& played : {ProveChanged(answers), ProveChanged(answers, drafted)}) {
    EXPECT_EQ(played.verdict, v1::VERDICT_PROVEN);
    EXPECT_THAT(played.findings.warnings(), ElementsAre(HasSubstr("the whole of `pytest`")));
  }
}

}  // namespace
}  // namespace faultline::testing
