#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

Output Reprove(const GitRepo& repo, const Arguments& flags) {
  return Faultline(repo, Arguments{"reprove", "--json"} + flags + shop::kPytest);
}

TEST(Reprove, JudgesTheDefaultBranchUnlessToldOtherwise) {
  const GitRepo repo;
  const std::string fix = shop::CommitFix(repo);
  repo.Git({"switch", "--quiet", "--create", "refactor"});
  repo.Commit({{shop::kTestFile, shop::kTest + "pricing.shipping_fee = lambda total: 0\n"}});

  EXPECT_TRUE(Concluded(Reprove(repo, {fix}), v1::VERDICT_STILL_GUARDING, 0));
  const Output mocked = Reprove(repo, {fix, "--on", "HEAD"});
  EXPECT_TRUE(Concluded(mocked, v1::VERDICT_WEAK, 1));
  EXPECT_THAT(mocked.job().reason(), HasSubstr("does load"));
}

TEST(Reprove, NamesTheFilesThatDrifted) {
  const GitRepo repo;
  const std::string fix = shop::CommitFix(repo);
  repo.Commit({{"pricing.py", "def shipping_fee(total):\n    return 8 if total < 100 else 0\n"}});

  const Output output = Reprove(repo, {fix});
  EXPECT_TRUE(Concluded(output, v1::VERDICT_DRIFTED, 1));
  EXPECT_THAT(output.job().drifted_files(), ElementsAre("pricing.py"));
  EXPECT_TRUE(Refused(Reprove(repo, {fix, "--on", "mian"}), "mian"));
}

}  // namespace
}  // namespace faultline::testing
