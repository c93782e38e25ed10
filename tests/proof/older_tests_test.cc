#include "common/rules_version.h"
#include "proof/rules.h"
#include "tests/proof/support/memory.h"

namespace faultline::testing {
namespace {

// Returns a guard with one test, which version 1 of the rules admitted on a bare exit code.
v1::JobSpec GuardWithOlderTest() {
  v1::JobSpec spec = WithMemory("guard { base: 'main' head: 'change' }");
  spec.mutable_tests(0)->mutable_failures(0)->Clear();
  spec.mutable_tests(0)->clear_rules_version();
  return spec;
}

// Runs a guard on a change that brings the bug back. The new proof succeeds unless `proof`
// overrides its answers.
PlanRun GuardRecurrence(const Answers& proof, const v1::TaskResult& on_change = Failed()) {
  Answers answers = {{"resolve/change", ChangeAnswer()},
                     {"test-1/proof/resolve/fix", FixAnswer()},
                     {"test-1/proof/before/*", Failed()},
                     {"test-1/proof/fix/*", Passed()},
                     {"test-1/proof/keep/files", Answer("kept_files {}")},
                     {"test-1/change/*", on_change},
                     {"test-1/base", Passed()}};
  for (const auto& [step, result] : proof) answers["test-1/proof/" + step] = result;
  return RunPlanToEnd(GuardWithOlderTest(), AnswersByStep(std::move(answers)));
}

TEST(OlderTests, OnlyAnAssertionInAToolsOwnReportKeepsItsProof) {
  const auto needs_proof = [](const std::string& text) {
    return proof::NeedsNewProof(Parse<v1::RememberedTest>(text));
  };
  const std::string assertion = "failures { case_id: 'a' kind: FAILURE_KIND_ASSERTION }";
  const std::string exception = "failures { case_id: 'b' kind: FAILURE_KIND_EXCEPTION }";
  EXPECT_FALSE(needs_proof(assertion));
  EXPECT_FALSE(needs_proof(exception + assertion));
  EXPECT_TRUE(needs_proof(exception));
  EXPECT_TRUE(needs_proof("failures {}"));
  EXPECT_TRUE(needs_proof(assertion + "command { junit_path: 'report.xml' }"));
  EXPECT_FALSE(needs_proof(fmt::format("failures {{}} rules_version: {}", kRulesVersion)));
}

TEST(OlderTests, ATestThatIsProvenAgainJudgesByItsNewFailure) {
  ExpectVerdict(GuardRecurrence({}), v1::VERDICT_RECUR, "brings back");
}

TEST(OlderTests, ATestThatIsNotProvenAgainIsListedAndNotRun) {
  const PlanRun plan_run = GuardRecurrence({{"before/*", DidNotRun(v1::CAUSE_BUILD_ERROR)}});
  ExpectVerdict(plan_run, v1::VERDICT_SKIPPED, "Left out as unproven: boundary 1");
  EXPECT_EQ(plan_run.findings.parts(0).verdict(), v1::VERDICT_UNPROVEN);
  EXPECT_THAT(plan_run.findings.parts(0).reason(), HasSubstr("faultline memory prove 1"));
  EXPECT_FALSE(plan_run.tasks.contains("test-1/change/1"));
}

TEST(OlderTests, AnInconclusiveProofNeitherPassesARecurrenceNorBlocksAHarmlessChange) {
  const auto gone = Parse<v1::TaskResult>("refusal: 'There is no such commit.'");
  for (const Answers& proof : {Answers{{"before/*", Lost()}}, Answers{{"resolve/fix", gone}},
                               Answers{{"fix/*", DidNotRun(v1::CAUSE_IMPORT_ERROR)}}}) {
    EXPECT_EQ(GuardRecurrence(proof).verdict, v1::VERDICT_INCONCLUSIVE);
    EXPECT_EQ(GuardRecurrence(proof, Passed()).verdict, v1::VERDICT_SAFE);
  }
}

TEST(OlderTests, OtherTestsDecideTheVerdictIfOneIsUnproven) {
  v1::JobSpec spec = WithMemory("guard { base: 'main' head: 'change' }", 2);
  *spec.mutable_tests(0) = proof::AsUnproven(spec.tests(0));
  const PlanRun plan_run =
      RunPlanToEnd(spec, AnswersByStep({{"resolve/change", ChangeAnswer("relevant: true", 2)},
                                        {"test-2/change/1", Passed()}}));
  ExpectVerdict(plan_run, v1::VERDICT_SAFE, "1 relevant memory test passed");
  EXPECT_THAT(plan_run.reason, HasSubstr("Left out as unproven: boundary 1"));
}

}  // namespace
}  // namespace faultline::testing
