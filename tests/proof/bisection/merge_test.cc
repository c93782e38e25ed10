// The search inside merges.
#include "tests/proof/bisection/bisect.h"

namespace faultline::testing {
namespace {

// The branch "t0"... forks from m1 and is merged after the whole mainline, as pull request 42.
History Merged(std::string_view mainline, std::string_view branch) {
  History history(mainline);
  const std::string base = history.tip();
  history.Add("merge", {base, history.Extend("t", "m1", branch)}, 'b').set_pull_request(42);
  history.Extend("later", "merge", "bb");
  return history;
}

void ExpectTheMerge(const PlanRun& plan_run, const std::string& expected_text) {
  EXPECT_EQ(Culprit(plan_run), "merge");
  EXPECT_EQ(plan_run.findings.epicenter().merge_commit(), "");
  EXPECT_THAT(plan_run.reason, HasSubstr(expected_text));
}

TEST(Merge, FindsTheCommitInside) {
  const PlanRun plan_run = Bisect(Merged("gggg", "gbb"));
  EXPECT_EQ(Culprit(plan_run), "t1");
  EXPECT_EQ(plan_run.findings.epicenter().merge_commit(), "merge");
  EXPECT_EQ(plan_run.findings.epicenter().pull_request(), 42);

  std::vector<std::string> order;
  for (const v1::Probe& probe : plan_run.findings.epicenter().probes()) {
    order.push_back(probe.commit().id() + probe.merge_commit().substr(0, 1));
  }
  EXPECT_THAT(order, ElementsAre("later1", "later0", "merge", "t2m", "t1m", "t0m", "m3", "m2"));
}

TEST(Merge, TheBranchsFirstCommitCanBeTheCulprit) {
  EXPECT_EQ(Culprit(Bisect(Merged("gggg", "bbb"))), "t0");
}

TEST(Merge, IsItselfTheCulpritIfBothSidesPass) {
  const PlanRun plan_run = Bisect(Merged("gggg", "ggg"));
  ExpectTheMerge(plan_run, "combining the two sides");
  EXPECT_EQ(plan_run.findings.epicenter().pull_request(), 42);
}

TEST(Merge, IsItselfTheCulpritIfItBringsBackAFixedBug) {
  ExpectTheMerge(Bisect(Merged("gbgggg", "bbb")), "as far back as it can be followed");
}

TEST(Merge, IsBlamedIfItsBranchCannotBeSearched) {
  ExpectTheMerge(Bisect(Merged("gggg", "guub")), "hide the place");
  ExpectTheMerge(Bisect(Merged("gggg", "gbbbb"), "max_runs: 11"), "raise --max-runs");
}

TEST(Merge, ACommitThatOnlyMakesTheTestRunnableIsNotBlamedForARegression) {
  const PlanRun plan_run = Bisect(Merged("aagggg", "abb"));
  ExpectTheMerge(plan_run, "hide the place");
  EXPECT_FALSE(plan_run.findings.epicenter().never_passed());
}

TEST(Merge, AFeatureMayHaveWorkedOnItsBranch) {
  const PlanRun worked = Bisect(Merged("aaaa", "agbb"));
  EXPECT_EQ(Culprit(worked), "t2");
  EXPECT_FALSE(worked.findings.epicenter().never_passed());

  const PlanRun never = Bisect(Merged("aaaa", "abb"));
  EXPECT_EQ(Culprit(never), "t1");
  EXPECT_TRUE(never.findings.epicenter().never_passed());
}

TEST(Merge, FollowsNestedAndOctopusMerges) {
  History history("ggg");
  history.Add("inner", {history.Extend("t", "m0", "gg"), history.Extend("s", "t0", "gbb")}, 'b');
  history.Add("merge", {"m2", history.Extend("r", "m1", "gg"), "inner"}, 'b').set_pull_request(7);
  const PlanRun plan_run = Bisect(history);
  EXPECT_EQ(Culprit(plan_run), "s1");
  EXPECT_EQ(plan_run.findings.epicenter().merge_commit(), "merge");
  EXPECT_EQ(plan_run.findings.epicenter().pull_request(), 7);
  EXPECT_THAT(plan_run.reason, Not(HasSubstr("combining")));
}

TEST(Merge, NeverBlamesAMainlineCommitThatTheBranchMerged) {
  History history("ggbbgggg");
  history.Add("update", {history.Extend("t", "m0", "g"), "m3"}, 'b');
  history.Add("merge", {"m7", "update"}, 'b');
  EXPECT_EQ(Culprit(Bisect(history)), "update");
}

TEST(Merge, LostOrFlakyRunsInsideGiveNoCulprit) {
  const PlanRun lost = Bisect(Merged("gggg", "glb"));
  EXPECT_EQ(lost.verdict, v1::VERDICT_NARROWED);
  EXPECT_THAT(lost.findings.epicenter().candidates(), ElementsAre("merge"));

  const PlanRun flaky = Bisect(Except(Merged("gggg", "gbb"), {{"t0/2", History::Outcome('b')}}));
  EXPECT_EQ(flaky.verdict, v1::VERDICT_INCONCLUSIVE);
}

}  // namespace
}  // namespace faultline::testing
