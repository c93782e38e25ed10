#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

PlanRun Backfill(const std::string& spec, const std::string& fixes) {
  return RunPlanToEnd(Parse<v1::JobSpec>(spec),
                      AnswersByStep({{"list/fixes", Answer("fixes {" + fixes + "}")}}));
}

TEST(Backfill, ListsTheFixesAndSaysIfThereAreMore) {
  const PlanRun plan_run = Backfill("backfill { since {} }", "commits { id: 'a' } more: true");
  EXPECT_EQ(plan_run.verdict, v1::VERDICT_FOUND);
  EXPECT_THAT(plan_run.findings.fixes(), SizeIs(1));
  EXPECT_THAT(plan_run.findings.warnings(), ElementsAre(HasSubstr("--max-fixes")));
  EXPECT_EQ(plan_run.tasks.at("list/fixes").inspect().list_fixes().limit(), 200);
  EXPECT_EQ(Backfill("backfill { since {} }", "examined: 7").verdict, v1::VERDICT_SKIPPED);
}

TEST(Backfill, RefusesWhatNoProofCouldFollow) {
  for (const char* spec : {"backfill {}", "backfill { since {} max_fixes: 1001 }",
                           "backfill { since {} } admission {}"}) {
    const PlanRun plan_run = Backfill(spec, "commits { id: 'a' }");
    EXPECT_EQ(plan_run.state, v1::JOB_STATE_REFUSED) << spec;
    EXPECT_THAT(plan_run.findings.fixes(), IsEmpty());
  }
}

}  // namespace
}  // namespace faultline::testing
