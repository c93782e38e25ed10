// `faultline fault`, embedded.

#include "tests/e2e/support/programs.h"

namespace faultline::testing {
namespace {

const Arguments kFault = {"fault", "--json", "--switch"};

std::vector<int> ExitCodes(const v1::Job& job) {
  std::vector<int> codes;
  for (const v1::Run& run : job.runs()) codes.push_back(run.exit_code());
  return codes;
}

// The example as a repository of its own, with Playwright installed.
class WebShop : public ::testing::Test {
 protected:
  WebShop() {
    const fs::path example = SourceFolder() / "examples/web-shop";
    for (const fs::path& entry : Must(ListFolder(example))) {
      if (entry.filename() == "node_modules") continue;
      fs::copy(entry, repo.path() / entry.filename(), fs::copy_options::recursive);
    }
    fs::create_symlink(SourceFolder() / "tests/tools/node_modules", repo.path() / "node_modules");
    repo.Commit({});
  }

  void ExpectBrowserTestShows(const std::string& text, const std::string& fault_switch) const {
    const Output output = Faultline(repo, kFault + Arguments{fault_switch});
    ASSERT_TRUE(Concluded(output, v1::VERDICT_PASSED, 0));
    const v1::Job job = output.job();
    ASSERT_THAT(ExitCodes(job), ElementsAre(0, 1, 0));
    EXPECT_EQ(job.runs(1).tool(), "playwright");
    EXPECT_THAT(job.runs(1).failures(0).symptom().message(), HasSubstr(text));
  }

  const GitRepo repo;
};

TEST_F(WebShop, AVariableReachesTheServer) {
  ExpectBrowserTestShows("Total: 108 EUR", "SHOP_FAULT=shipping");
}

TEST_F(WebShop, AScriptReachesTheServerWithTheRunsToken) {
  ExpectBrowserTestShows("Sold out", "sold-out");
}

TEST_F(WebShop, AScriptWithoutTheTokenFailsTheJobAndNotTheTest) {
  repo.Write(
      {{"faultline.toml",
        "[services.shop]\nscript = 'node server.js'\nport = 8080\n"
        "[switches.guess]\nscript = 'FAULTLINE_FAULT_TOKEN=1 node scripts/switch-on.js x'\n"}});
  const Output output =
      Faultline(repo, kFault + Arguments{"guess", "--fails-by=exit-code", "--", "true"});
  ASSERT_TRUE(Concluded(output, v1::VERDICT_FAILED, 3));
  EXPECT_THAT(output.job().reason(), HasSubstr("the shop refused the switch"));
}

TEST(FaultCommand, TestsTheDefaultBranchOrTheGivenCommit) {
  const GitRepo repo;
  repo.Commit({{"test_mode.py", "def test_mode():\n    pass\n"}});
  repo.Git({"switch", "--quiet", "--create", "topic"});
  repo.Commit(
      {{"test_mode.py", "import os\ndef test_mode():\n    assert os.getenv('MODE') != 'a=b'\n"}});
  const Arguments pytest = {"--", "/usr/bin/python3", "-m", "pytest"};
  EXPECT_TRUE(
      Concluded(Faultline(repo, kFault + Arguments{"MODE=a=b"} + pytest), v1::VERDICT_WEAK, 1));
  EXPECT_TRUE(Concluded(Faultline(repo, kFault + Arguments{"MODE=a=b", "--on", "HEAD"} + pytest),
                        v1::VERDICT_PASSED, 0));
}

TEST(FaultCommand, RefusesASwitchThatItCannotUse) {
  const GitRepo repo;
  repo.Commit({{"file", ""}});
  EXPECT_TRUE(Refused(Faultline(repo, {"fault", "--", "true"}), "--switch"));
  EXPECT_TRUE(Refused(Faultline(repo, kFault + Arguments{"=on", "--", "true"}), "NAME=VALUE"));
  EXPECT_TRUE(
      Refused(Faultline(repo, kFault + Arguments{"slow", "--", "true"}), "no switch named"));
}

}  // namespace
}  // namespace faultline::testing
