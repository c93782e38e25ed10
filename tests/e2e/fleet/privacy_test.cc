// What a self-hosted runner withholds from the coordinator, and what it offers to jobs.

#include "common/text.h"
#include "tests/e2e/support/fleet.h"

namespace faultline::testing {
namespace {

const std::string kMarker = "Zebra4711";

std::string Pricing(const std::string& comparison, const std::string& name = "limit") {
  return fmt::format(
      "def fee(total, {0}=100):\n    return 0 if total {1} {0} else 8  # {2}\n"
      "print('{2} loaded')\n",
      name, comparison, kMarker);
}

const std::string kTest = fmt::format(
    "import sys, unittest, pricing\nclass T(unittest.TestCase):\n  def test_boundary(self):\n"
    "    print('{0}', file=sys.stderr)\n    self.assertEqual(pricing.fee(100), 0, '{0}')\n",
    kMarker);
const Arguments kCommand = {"--json", "--", "/usr/bin/python3", "-m", "unittest", "test_pricing"};

class Privacy : public ::testing::Test {
 protected:
  // Searching the files is enough: the store's write-ahead log is not compressed, and these tests
  // write too little to flush it.
  bool CoordinatorHas(const std::string& text) const {
    const ProcessSpec search = {.argv = {"grep", "-rqF", text, fleet_.data_folder()}};
    return Must(RunAndCapture(search, absl::Minutes(1))).exit_code == 0;
  }

  GitRepo repo_;
  const std::string absent_ = repo_.Commit({{"pricing.py", "# " + kMarker}});
  const std::string bug_ = repo_.Commit({{"pricing.py", Pricing(">")}});
  const std::string fix_ =
      repo_.Commit({{"pricing.py", Pricing(">=", kMarker + "_limit")}, {"test_pricing.py", kTest}});
  Fleet fleet_{repo_};
};

TEST_F(Privacy, AnOrdinaryRunnerSendsTheMarker) {
  fleet_.AddRunner();
  EXPECT_TRUE(Concluded(fleet_.Run(Arguments{"prove", fix_} + kCommand), v1::VERDICT_PROVEN, 0));
  EXPECT_TRUE(CoordinatorHas(kMarker));
}

TEST_F(Privacy, WithWithholdEveryVerdictIsReachedAndTheMarkerIsNowhere) {
  fleet_.AddRunner({"--withhold"});
  const Output proof = fleet_.Run(Arguments{"prove", fix_} + kCommand);
  ASSERT_TRUE(Concluded(proof, v1::VERDICT_PROVEN, 0));
  EXPECT_TRUE(proof.job().runs(0).withheld());
  EXPECT_THAT(fleet_.Run({"logs", proof.job().id(), "before/1"}).out, HasSubstr("--withhold"));

  const Output bisection = fleet_.Run(Arguments{"bisect", fix_} + kCommand);
  ASSERT_TRUE(Concluded(bisection, v1::VERDICT_FOUND, 0));
  EXPECT_EQ(bisection.job().epicenter().commit(), bug_);
  EXPECT_TRUE(bisection.job().epicenter().never_passed());

  const Output strength = fleet_.Run(Arguments{"mutate", fix_} + kCommand);
  EXPECT_TRUE(Concluded(strength, v1::VERDICT_STRONG, 0));
  EXPECT_EQ(strength.job().strength().caught(), 3);
  EXPECT_EQ(strength.job().strength().mutants(0).mutant().splice().old_text(), "");
  EXPECT_TRUE(
      Concluded(fleet_.Run(Arguments{"reprove", fix_} + kCommand), v1::VERDICT_STILL_GUARDING, 0));
  EXPECT_TRUE(Refused(fleet_.Run(Arguments{"prove", absent_} + kCommand), "has no parent"));

  EXPECT_TRUE(CoordinatorHas("test_boundary"));
  EXPECT_FALSE(CoordinatorHas(kMarker));
  EXPECT_THAT(fleet_.coordinator().err(), Not(HasSubstr(kMarker)));
}

TEST_F(Privacy, WithWithholdTheMemoryGuardsWithoutHoldingTheTest) {
  fleet_.AddRunner({"--withhold"});
  const Arguments remember = {"prove", fix_, "--remember", "--no-epicenter"};
  ASSERT_TRUE(Concluded(fleet_.Run(remember + kCommand), v1::VERDICT_PROVEN, 0));

  repo_.Commit({{"test_pricing.py", std::nullopt}});
  repo_.Git({"switch", "--quiet", "--create", "change"});
  repo_.Commit({{"pricing.py", Pricing(">")}});
  EXPECT_TRUE(Concluded(fleet_.Run({"guard", "--json", "--base=main", "--head=change"}),
                        v1::VERDICT_RECUR, 1));
  EXPECT_FALSE(CoordinatorHas(kMarker));
}

TEST_F(Privacy, AJobWaitsForTheRunnerThatHasItsFixture) {
  WriteFiles(repo_.scratch(), {{"orders/total", "100"}});
  const Arguments offer = {"--fixture", "orders=" + (repo_.scratch() / "orders").string()};
  const Arguments prove = {"prove", fix_, "--json"};
  const Arguments command = {
      "--fails-by=exit-code", "--", "sh", "-c",
      "grep -q 100 $FAULTLINE_FIXTURES/orders/total && grep -q '>=' pricing.py"};
  repo_.Commit({{"faultline.toml", "fixtures = ['orders']"}});
  fleet_.AddRunner();

  ChildProgram job = fleet_.Start(prove + command);
  EXPECT_TRUE(Eventually([&] {
    return Contains(fleet_.Run({"jobs", "show", "1", "--json"}).out, "offers the fixture orders");
  }));
  fleet_.AddRunner(offer);
  EXPECT_TRUE(Concluded(job.Wait(), v1::VERDICT_PROVEN, 0));

  EXPECT_THAT(Faultline(repo_, prove + command).job().reason(), HasSubstr("--fixture orders=PATH"));
  EXPECT_TRUE(Concluded(Faultline(repo_, prove + offer + command), v1::VERDICT_PROVEN, 0));
}

TEST_F(Privacy, AHostedRunnerTakesNothingThatBelongsToOneTenant) {
  WriteFiles(repo_.scratch(), {{"secret", "long enough"}});
  const std::string secret = repo_.scratch() / "secret";
  const Arguments runner = {"faultline-runner", "--cache-dir=cache", "--allow-repo=/srv/{tenant}",
                            "--token-file", fleet_.Save({"runners", "token", "--hosted"})};
  for (const Arguments& flags :
       {Arguments{"--ssh-key", secret}, Arguments{"--setup-secret", "A=" + secret},
        Arguments{"--fixture", "a=" + repo_.path().string()}}) {
    EXPECT_TRUE(Refused(ChildProgram(runner + flags, repo_.scratch(), fleet_.env).Wait(),
                        "takes no " + flags.front()));
  }
}

TEST_F(Privacy, AHostedRunnerTakesNoFolderThatTenantsWouldShare) {
  const Arguments runner = {"faultline-runner", "--cache-dir=cache", "--token-file",
                            fleet_.Save({"runners", "token", "--hosted"})};
  const auto start = [&](const Arguments& flags) {
    return ChildProgram(runner + flags, repo_.scratch(), fleet_.env).Wait();
  };
  for (const char* prefix : {"/srv/git", ".", "file:///srv/git", "/srv/a:b", "/srv/{tenant}/.."}) {
    EXPECT_TRUE(Refused(start({"--allow-repo", prefix}), "all could read")) << prefix;
  }
  for (const char* second : {"/srv/old/{tenant}", "/srv/{tenant}-old"}) {
    EXPECT_TRUE(
        Refused(start({"--allow-repo=/srv/{tenant}", "--allow-repo", second}), "another's"));
  }
  EXPECT_TRUE(
      Refused(start({"--allow-repo=/usr/{tenant}", "--toolchain", "all=/"}), "--toolchain all"));
}

}  // namespace
}  // namespace faultline::testing
