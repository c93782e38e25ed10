#include "tests/proof/support/play.h"

namespace faultline::testing {
namespace {

Played Backfill(const std::string& spec, const std::string& fixes) {
  return Play(Parse<v1::JobSpec>(spec), Script({{"list/fixes", Answer("fixes {" + fixes + "}")}}));
}

TEST(Backfill, ListsTheFixesAndSaysIfThereAreMore) {
  const Played played = Backfill("backfill { since {} }", "commits { id: 'a' } more: true");
  EXPECT_EQ(played.verdict, v1::VERDICT_FOUND);
  EXPECT_THAT(played.findings.fixes(), SizeIs(1));
  EXPECT_THAT(played.findings.warnings(), ElementsAre(HasSubstr("--max-fixes")));
  EXPECT_EQ(played.tasks.at("list/fixes").inspect().list_fixes().limit(), 200);
  EXPECT_EQ(Backfill("backfill { since {} }", "examined: 7").verdict, v1::VERDICT_SKIPPED);
}

TEST(Backfill, RefusesWhatNoProofCouldFollow) {
  for (const char* spec : {"backfill {}", "backfill { since {} max_fixes: 1001 }",
                           "backfill { since {} } admission {}"}) {
    const Played played = Backfill(spec, "commits { id: 'a' }");
    EXPECT_EQ(played.state, v1::JOB_STATE_REFUSED) << spec;
    EXPECT_THAT(played.findings.fixes(), IsEmpty());
  }
}

}  // namespace
}  // namespace faultline::testing
