#include <fmt/core.h>

#include <array>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

constexpr const char* kVariable = "env { key: 'SHOP_FAULT' value: 'on' }";

PlanRun RunFault(const std::array<v1::TaskResult, 3>& runs,
                 const std::string& fault_switch = kVariable, const std::string& project = "") {
  const auto spec = Parse<v1::JobSpec>(fmt::format(
      "command {{ argv: 'pytest' }} fault {{ on: 'v2' fault_switch {{ {} }} }}", fault_switch));
  return RunPlanToEnd(
      spec,
      AnswersByStep({{"resolve/revision",
                      Answer("revision { commit { id: 'tip' } project { " + project + " } }")},
                     {"normal", runs[0]},
                     {"fault-on", runs[1]},
                     {"normal-again", runs[2]}}),
      /*slots=*/8);
}

void ExpectFailed(const std::array<v1::TaskResult, 3>& runs, const std::string& expected_text) {
  const PlanRun plan_run = RunFault(runs);
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_FAILED);
  EXPECT_THAT(plan_run.reason, HasSubstr(expected_text));
}

TEST(Fault, PassedWhenGreenThenRedOnAnAssertionThenGreen) {
  EXPECT_EQ(RunFault({Passed(), Failed(), Passed()}).verdict, v1::VERDICT_PASSED);
}

TEST(Fault, RunsInOrderWithTheSwitchOnlyInTheMiddle) {
  const PlanRun plan_run = RunFault({Passed(), Failed(), Passed()});
  EXPECT_THAT(plan_run.rounds, ElementsAre(ElementsAre("resolve/revision"), ElementsAre("normal"),
                                           ElementsAre("fault-on"), ElementsAre("normal-again")));
  EXPECT_EQ(plan_run.tasks.at("resolve/revision").inspect().describe_revision().revision(), "v2");
  EXPECT_FALSE(plan_run.tasks.at("normal").run().has_fault_switch());
  EXPECT_FALSE(plan_run.tasks.at("normal-again").run().has_fault_switch());

  const v1::RunTask& faulty = plan_run.tasks.at("fault-on").run();
  EXPECT_EQ(faulty.fault_switch().env().at("SHOP_FAULT"), "on");
  EXPECT_EQ(faulty.tree().commit(), "tip");
  EXPECT_THAT(faulty.tree().edits(), IsEmpty());
}

TEST(Fault, WeakWhenGreenThroughout) {
  EXPECT_EQ(RunFault({Passed(), Passed(), Passed()}).verdict, v1::VERDICT_WEAK);
}

TEST(Fault, FailedWhenARunDoesNotComplete) {
  ExpectFailed({DidNotRun(v1::CAUSE_SERVICE_ERROR), Failed(), Passed()}, "Without the fault");
  ExpectFailed({Passed(), DidNotRun(v1::CAUSE_TIMEOUT), Passed()}, "With the fault on");
  ExpectFailed({Passed(), Lost(), Passed()}, "infrastructure");
  ExpectFailed({Passed(), Failed(), Lost()}, "After the fault");
  ExpectFailed({Passed(), Passed(), Lost()}, "After the fault");
}

TEST(Fault, FailedWhenANormalRunIsRed) {
  ExpectFailed({Failed(), Failed(), Passed()}, "fails without the fault");
  ExpectFailed({Passed(), Failed(), Failed()}, "flaky");
  ExpectFailed({Passed(), Passed(), Failed()}, "flaky");
}

TEST(Fault, FailedWhenTheRedCannotBeShownToBeAnAssertion) {
  ExpectFailed({Passed(), Failed({"test"}, v1::FAILURE_KIND_EXCEPTION), Passed()},
               "not on an assertion");

  v1::TaskResult partly = Failed({"a", "b"});
  partly.mutable_run()->mutable_failures(1)->set_kind(v1::FAILURE_KIND_EXCEPTION);
  ExpectFailed({Passed({"a", "b"}), partly, Passed({"a", "b"})}, "not on an assertion");

  v1::TaskResult bare = Failed({""}, v1::FAILURE_KIND_UNSPECIFIED);
  bare.mutable_run()->set_evidence(v1::EVIDENCE_EXIT_CODE);
  ExpectFailed({Passed(), bare, Passed()}, "an exit code cannot show");
}

TEST(Fault, FailedWhenTheRedCaseRunsOnlyWithTheFault) {
  ExpectFailed({Passed({"a"}), Failed({"b"}), Passed({"a", "b"})}, "b failed with the fault on");
  ExpectFailed({Passed({"a", "b"}), Failed({"b"}), Passed({"a"})}, "b failed with the fault on");
}

TEST(Fault, ANameAloneIsLookedUpInTheProject) {
  const std::string project =
      "switches { name: 'slow' script: 'a' } switches { name: 'down' script: 'b' }";
  const PlanRun plan_run = RunFault({Passed(), Failed(), Passed()}, "name: 'down'", project);
  EXPECT_EQ(plan_run.tasks.at("fault-on").run().fault_switch().script(), "b");

  const PlanRun unknown = RunFault({}, "name: 'dwon'", project);
  EXPECT_EQ(unknown.state, v1::JOB_STATE_REFUSED);
  EXPECT_THAT(unknown.reason, HasSubstr("no switch named `dwon`, only slow and down"));
}

TEST(Fault, ASwitchThatIsAlwaysOnIsRefused) {
  const PlanRun plan_run = RunFault({}, kVariable, kVariable);
  EXPECT_EQ(plan_run.state, v1::JOB_STATE_REFUSED);
  EXPECT_THAT(plan_run.reason, HasSubstr("would change nothing"));
}

TEST(Fault, ARandomIdIsOneCase) {
  EXPECT_EQ(RunFault({Passed({"test[a]"}), Failed({"test[b]"}), Passed({"test[c]"})}).verdict,
            v1::VERDICT_PASSED);
}

}  // namespace
}  // namespace faultline::testing
