#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

constexpr const char* kFree = "recipes { label: 'free' test: 'a' splice { path: 'fee.py' } }";
constexpr const char* kPaid = "recipes { label: 'dear' test: 'a' splice { path: 'fee.py' } }";
constexpr const char* kStale = "recipes { label: 'old' test: 'b' problem: 'The text is gone.' }";

// Runs the recipes. Every break is caught unless `answers` overrides that.
PlanRun Break(const std::string& recipes, std::map<std::string, v1::TaskResult> answers = {}) {
  answers.insert({{"untouched/*", Passed()},
                  {"broken/*", Failed()},
                  {"fatal-edit/*", DidNotRun(v1::CAUSE_COLLECTION_ERROR)}});
  return RunPlanToEnd(
      Parse<v1::JobSpec>("command { argv: 'pytest' } recipes { snapshot { commit: 'now' }" +
                         recipes + "}"),
      AnswersByStep(std::move(answers)));
}

TEST(Recipes, CaughtWhenGreenUntouchedAndRedWithTheBreak) {
  const PlanRun plan_run = Break(kFree);
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_CAUGHT);
  const v1::RunTask& broken = plan_run.tasks.at("broken/1").run();
  EXPECT_THAT(broken.command().argv(), ElementsAre("pytest", "a"));
  EXPECT_EQ(broken.tree().commit(), "now");
  EXPECT_EQ(broken.tree().edits(0).splice().path(), "fee.py");
}

TEST(Recipes, EachTestRunsOnceUntouched) {
  EXPECT_THAT(Break(std::string(kFree) + kPaid).rounds,
              ElementsAre(ElementsAre("untouched/1"), ElementsAre("broken/1", "broken/2")));
}

TEST(Recipes, NoTeethWhenStillGreen) {
  ExpectVerdict(Break(kFree, {{"broken/1", Passed()}}), v1::VERDICT_NO_TEETH, "does load");
  ExpectVerdict(Break(kFree, {{"broken/1", Passed()}, {"fatal-edit/1", Passed()}}),
                v1::VERDICT_NO_TEETH, "never loads fee.py");
  ExpectVerdict(Break(kFree, {{"broken/1", Passed({"other"})}}), v1::VERDICT_NO_TEETH,
                "left out test");
}

TEST(Recipes, AStaleRecipeRunsNothing) {
  const PlanRun plan_run = Break(kStale);
  ExpectVerdict(plan_run, v1::VERDICT_DID_NOT_RUN, "The text is gone.");
  EXPECT_THAT(plan_run.tasks, IsEmpty());
}

TEST(Recipes, DidNotRunUnlessGreenUntouched) {
  for (const v1::TaskResult& control : {Failed(), DidNotRun(v1::CAUSE_SKIPPED), Lost()}) {
    const PlanRun plan_run = Break(kFree, {{"untouched/1", control}});
    ExpectVerdict(plan_run, v1::VERDICT_DID_NOT_RUN, "untouched code");
    EXPECT_FALSE(plan_run.tasks.contains("broken/1"));
  }
}

TEST(Recipes, DidNotRunWhenTheBrokenRunGivesNoResult) {
  for (const v1::TaskResult& run : {DidNotRun(v1::CAUSE_COLLECTION_ERROR), Lost()}) {
    ExpectVerdict(Break(kFree, {{"broken/1", run}}), v1::VERDICT_DID_NOT_RUN, "With the break");
  }
}

TEST(Recipes, ARedCountsOnlyForACaseThatPassedUntouched) {
  ExpectVerdict(Break(kFree, {{"broken/1", Failed({"unseen"})}}), v1::VERDICT_DID_NOT_RUN,
                "unseen");
}

TEST(Recipes, NoTeethOutranksDidNotRunWhichOutranksCaught) {
  const std::string all = std::string(kFree) + kStale + kPaid;
  ExpectVerdict(Break(all), v1::VERDICT_DID_NOT_RUN, "'old'");
  const PlanRun plan_run = Break(all, {{"broken/3", Passed()}});
  ExpectVerdict(plan_run, v1::VERDICT_NO_TEETH, "'dear'");
  ASSERT_THAT(plan_run.findings.parts(), SizeIs(3));
  EXPECT_EQ(plan_run.findings.parts(0).verdict(), v1::VERDICT_CAUGHT);
  EXPECT_EQ(plan_run.findings.parts(1).verdict(), v1::VERDICT_DID_NOT_RUN);
}

TEST(Recipes, NoRecipesAtAllIsRefused) {
  EXPECT_EQ(Break("").state, v1::JOB_STATE_REFUSED);
}

TEST(Recipes, TakingAwayANameThatTheTestUsesIsNotCaught) {
  ExpectVerdict(Break(kFree, {{"broken/1", Raised("missing: MISSING_NAME origin: ORIGIN_TEST")}}),
                v1::VERDICT_DID_NOT_RUN, "--fails-by missing-name");
  EXPECT_EQ(
      Break(kFree, {{"broken/1", Raised("missing: MISSING_NAME origin: ORIGIN_SOURCE")}}).verdict,
      v1::VERDICT_CAUGHT);
}

TEST(Recipes, ASecondUntouchedRunShowsWhetherAnIdIsRandom) {
  const auto verdict = [](const std::string& again) {
    return Break(kFree, {{"untouched/1", Passed({"test[a]"})},
                         {"untouched/1/2", Passed({again})},
                         {"broken/1", Failed({"test[c]"})}})
        .verdict;
  };
  EXPECT_EQ(verdict("test[b]"), v1::VERDICT_CAUGHT);
  EXPECT_EQ(verdict("test[a]"), v1::VERDICT_DID_NOT_RUN);
}

}  // namespace
}  // namespace faultline::testing
