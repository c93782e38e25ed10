// Cloning a private repository over HTTPS with a token that the App issues.

#include <algorithm>

#include "common/text.h"
#include "tests/e2e/support/mock_forge.h"
#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

TEST(GitHubClone, ARunnerClonesAPrivateRepositoryWithATokenThatIsNeverStoredOrLogged) {
  const GitRepo repo;
  const std::string fix = shop::CommitFix(repo);
  const MockForge forge(repo);
  const ChildProgram git({"/usr/bin/python3", SourceFolder() / "tests/runner/source/git_server.py",
                          "https", repo.scratch()},
                         repo.scratch());
  ASSERT_TRUE(Eventually([&] { return git.out().ends_with('\n'); }));
  const std::string root = fmt::format("https://127.0.0.1:{}/private{}", Trim(git.out()),
                                       forge.FileOf("").parent_path().string());
  const Arguments at_forge = {"--repo", root + "/acme/shop.git"};

  Fleet fleet(repo, MockForge::kCoordinatorFlags);
  fleet.env["GIT_SSL_CAINFO"] = repo.scratch() / "ca.pem";
  const ChildProgram& runner = fleet.AddRunner({"--allow-repo", root});
  fleet.Save(Arguments{"incident", "create", "--title=Charged at 100"} + at_forge);
  const Arguments prove = Arguments{"prove", fix, "--json"} + at_forge +
                          Arguments{"--fails-by=exit-code", "--", "sh", "-c",
                                    "env; cat .git/config; grep '>=' pricing.py"};
  EXPECT_TRUE(Refused(fleet.Run(prove), "asks for a password or token"));

  Arguments app = forge.AsApp();
  *(std::ranges::find(app, "--clone-root") + 1) = root;
  fleet.Save(Arguments{"github", "connect"} + app);
  EXPECT_TRUE(Concluded(fleet.Run(prove), v1::VERDICT_PROVEN, 0));

  const ProcessSpec search = {
      .argv = {"grep", "-rq", "ghs_", fleet.data_folder(), repo.scratch() / "cache-1"}};
  EXPECT_EQ(Must(RunAndCapture(search, absl::Minutes(1))).exit_code, 1);
  EXPECT_THAT(runner.err() + fleet.coordinator().err(), Not(HasSubstr("ghs_")));
}

}  // namespace
}  // namespace faultline::testing
