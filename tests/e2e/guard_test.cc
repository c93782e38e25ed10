#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

const std::string kMock = "import pricing\n\npricing.shipping_fee = lambda total: 0\n";

// Starts each test with the shop's test in the memory.
class GuardTest : public ::testing::Test {
 protected:
  GuardTest() {
    repo_.Commit({{"pricing.py", shop::kBuggy}}, "Add pricing");
    repo_.Commit({{"pricing.py", shop::kFixed}, {shop::kTestFile, shop::kTest}}, "Fix the fee");
    const Output filled =
        Faultline(repo_, backfill_ + Arguments{"--", "/usr/bin/python3", "-m", "pytest"});
    EXPECT_EQ(filled.exit_code, 0) << filled.err;
    EXPECT_THAT(filled.out, HasSubstr("1 proven. The memory gained 1 test."));
  }

  Output Guard(const Files& change, const Arguments& flags = {}) {
    repo_.Git({"switch", "--quiet", "--force-create", "change", "main"});
    repo_.Commit(change);
    return Faultline(repo_,
                     Arguments{"guard", "--json", "--base", "main", "--head", "HEAD"} + flags);
  }

  const Arguments backfill_ = {"backfill", "--since", "2000-01-01"};
  const GitRepo repo_;
};

TEST_F(GuardTest, EditingTheTestsDoesNotHideARecurrence) {
  const Output output = Guard({
      {"pricing.py", shop::kBuggy},
      {shop::kTestFile, "def test_boundary():\n    pass\n"},
      {"conftest.py", kMock},
      {"plugin.py", kMock},
      {"pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-p plugin'\n"},
      {"faultline.toml", "[env]\nPYTEST_PLUGINS = 'plugin'\n"},
  });
  EXPECT_TRUE(Concluded(output, v1::VERDICT_RECUR, 1));
  const v1::Job job = output.job();
  EXPECT_EQ(job.risk(), v1::RISK_SAME_LINES);
  ASSERT_THAT(job.parts(), SizeIs(1));
  EXPECT_EQ(job.parts(0).place().first_line(), 2);
}

TEST_F(GuardTest, ABugComesBackThroughAFileThatTheFixNeverTouched) {
  repo_.Commit({{"rules.py", "FREE_FROM = 100\n"},
                {"unused.py", ""},
                {"pricing.py",
                 "import rules\ndef shipping_fee(total):\n"
                 "    return 0 if total >= rules.FREE_FROM else 8\n"}});
  EXPECT_TRUE(Concluded(Guard({{"rules.py", "FREE_FROM = 101\n"}}), v1::VERDICT_RECUR, 1));
  EXPECT_TRUE(Concluded(Guard({{"unused.py", "ROWS = 1\n"}}), v1::VERDICT_SKIPPED, 0));
}

TEST_F(GuardTest, ACaseThatTheBaseDroppedComesFromTheMemory) {
  repo_.Commit({{shop::kTestFile, "def test_other():\n    pass\n"}});
  const Output output = Guard({{"pricing.py", shop::kBuggy}});
  EXPECT_TRUE(Concluded(output, v1::VERDICT_RECUR, 1));
  EXPECT_THAT(output.job().parts(0).reason(), HasSubstr("came from memory"));
}

TEST_F(GuardTest, WithNoStoredMemoryTheBasesExportIsUsed) {
  const Arguments fresh = {"--data-dir", repo_.scratch() / "ci"};
  EXPECT_TRUE(Refused(Guard({{"a.md", ""}}, fresh), ".faultline/memory.json"));

  repo_.Git({"switch", "--quiet", "main"});
  ASSERT_EQ(Faultline(repo_, {"memory", "export"}).exit_code, 0);
  repo_.Commit({{shop::kTestFile, std::nullopt}});
  const Files change = {{"pricing.py", shop::kBuggy}, {".faultline/memory.json", "{}"}};
  EXPECT_TRUE(Concluded(Guard(change, fresh), v1::VERDICT_RECUR, 1));
  EXPECT_TRUE(Concluded(Guard({{"docs/a.md", ""}}, fresh), v1::VERDICT_SKIPPED, 0));
  EXPECT_TRUE(Refused(Faultline(repo_, {"guard", "--base", "origin/main", "--head", "HEAD"}),
                      "git fetch origin main:refs/remotes/origin/main"));
  EXPECT_TRUE(Refused(Guard(change, {"--memory", "pricing.py"}), "pricing.py in"));
}

TEST_F(GuardTest, AHealthCheckMarksATestThatFailsOnMain) {
  EXPECT_TRUE(Concluded(Faultline(repo_, {"health", "--json"}), v1::VERDICT_SAFE, 0));
  repo_.Commit({{"pricing.py", shop::kBuggy}});
  EXPECT_TRUE(Concluded(Faultline(repo_, {"health", "--json", "--trigger", "nightly"}),
                        v1::VERDICT_FAILED, 1));
  EXPECT_THAT(Faultline(repo_, {"memory", "list"}).out, HasSubstr("failing on main"));
}

TEST_F(GuardTest, AReproofFollowsATestThatHasMovedAndSeesItWeaken) {
  const std::string moved = "tests/test_fees.py";
  repo_.Commit({{shop::kTestFile, std::nullopt}, {moved, shop::kTest}});
  repo_.Commit({{"conftest.py", kMock}});
  EXPECT_EQ(Faultline(repo_, {"memory", "reprove", "1"}).exit_code, 1);
  EXPECT_THAT(Faultline(repo_, {"memory", "list"}).out, HasSubstr("weak"));
}

TEST_F(GuardTest, ASecondBackfillAddsNothing) {
  const Output again = Faultline(repo_, backfill_ + shop::kPytest);
  EXPECT_EQ(again.exit_code, 0);
  EXPECT_THAT(again.out, HasSubstr("1 known. The memory gained 0 tests."));
  EXPECT_THAT(Faultline(repo_, backfill_ + Arguments{"--dry-run"}).out, HasSubstr("Fix the fee"));
  EXPECT_TRUE(Refused(Faultline(repo_, {"backfill", "--since", "May"}), "--since May"));
}

TEST(Gate, EachNewTestMustNoticeASwitchOfTheBase) {
  const GitRepo repo;
  const std::string settings =
      "[test]\ncommand = '/usr/bin/python3 -m pytest'\n[switches.free]\nenv = { FREE = '1' }\n";
  repo.Commit({{"faultline.toml", settings},
               {"pricing.py", "import os\n\nFEE = 0 if 'FREE' in os.environ else 8\n"}});
  repo.Git({"switch", "--quiet", "--create", "change"});
  const Arguments gate = {"gate", "--json", "--base", "main", "--head", "HEAD"};

  repo.Commit({{"a.md", ""}});
  EXPECT_TRUE(Concluded(Faultline(repo, gate), v1::VERDICT_SKIPPED, 0));

  repo.Commit({{"faultline.toml", settings + "[switches.own]\nenv = { OWN = '1' }\n"},
               {shop::kTestFile,
                "import os, pricing\n\ndef test_fee():\n    assert pricing.FEE == 8\n\n"
                "def test_own():\n    assert 'OWN' not in os.environ\n"}});
  const Output output = Faultline(repo, gate);
  EXPECT_TRUE(Concluded(output, v1::VERDICT_WEAK, 1));
  const v1::Job job = output.job();
  ASSERT_THAT(job.parts(), SizeIs(2));
  EXPECT_EQ(job.parts(0).verdict(), v1::VERDICT_PASSED);
  EXPECT_EQ(job.parts(1).verdict(), v1::VERDICT_WEAK);
}

}  // namespace
}  // namespace faultline::testing
