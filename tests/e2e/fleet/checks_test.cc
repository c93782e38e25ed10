// Whether a commit may be merged, in a fleet without a forge.

#include "tests/e2e/fleet/operator.h"
#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

TEST(MembersChecks, CountOnlyAgainstTheDefaultBranchAndWithoutVariables) {
  const GitRepo repo;
  repo.Commit({{"pricing.py", shop::kBuggy}});
  repo.Commit({{"pricing.py", shop::kFixed}, {shop::kTestFile, shop::kTest}});
  Fleet fleet(repo);
  fleet.AddRunner();
  fleet.Save(Arguments{"prove", "HEAD", "--remember", "--no-epicenter"} + shop::kPytest);
  fleet.Save({"users", "set", "dev", "--role=member"});
  const Arguments member = {"--token-file", fleet.Save({"tokens", "create", "--user=dev"})};
  const auto mergeable_after = [&](const std::string& head, const Arguments& flags) {
    fleet.Run(Arguments{"guard", "--head", head} + flags + member);
    return fleet.Run({"checks", "show", head}).exit_code == 0;
  };

  repo.Git({"switch", "--quiet", "--create", "broken", "main"});
  const std::string broken = repo.Commit({{"pricing.py", "def (\n"}});
  repo.Git({"switch", "--quiet", "--create", "harmless", "main"});
  const std::string harmless = repo.Commit({{"README", "A shop\n"}});

  EXPECT_FALSE(mergeable_after(broken, {"--base=main"}));
  EXPECT_FALSE(mergeable_after(broken, {"--base", broken}));
  EXPECT_FALSE(mergeable_after(harmless, {"--base=main", "--env=FREE=1"}));
  EXPECT_TRUE(mergeable_after(harmless, {"--base=main"}));
}

}  // namespace
}  // namespace faultline::testing
