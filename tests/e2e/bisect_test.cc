// `faultline bisect`, embedded.

#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

using namespace shop;  // NOLINT(google-build-using-namespace)

TEST(Bisect, ShowsTheHistoryUpToACommitInsideAPullRequest) {
  const GitRepo repo;
  repo.Commit({{"pricing.py", kFixed}}, "Add pricing");
  repo.Git({"switch", "--quiet", "--create", "topic"});
  const std::string culprit = repo.Commit({{"pricing.py", kBuggy}}, "Tidy \x1b[2J the fee");
  repo.Commit({{"notes.txt", "1"}});
  repo.Git({"switch", "--quiet", "main"});
  repo.Git({"merge", "--no-ff", "--message", "Merge pull request #42 from shop/topic", "topic"});
  repo.Commit({{"pricing.py", "def shipping_fee(:\n"}}, "Break the syntax");
  CommitFix(repo);

  const Output output = Faultline(repo, Arguments{"bisect", "HEAD"} + kPytest);
  EXPECT_EQ(output.exit_code, 0) << output.err;
  EXPECT_THAT(output.out,
              AllOf(HasSubstr("FOUND"), HasSubstr("untestable"), HasSubstr("│ ●"),
                    HasSubstr("◀ epicenter"), HasSubstr("commit        " + culprit),
                    HasSubstr("author        " + repo.Git({"log", "-1", "--format=%an"})),
                    HasSubstr("pull request  #42"), Not(HasSubstr("\x1b"))));
}

TEST(Bisect, IsolatesTheTestFromAModuleThatOldCommitsCannotLoad) {
  const GitRepo repo;
  const std::string tax = "def tax(total):\n    return 0\n";
  repo.Commit({{"pricing.py", kFixed}});
  const std::string culprit = repo.Commit({{"pricing.py", kBuggy}});
  repo.Commit({{"pricing.py", kBuggy + tax}}, "Add tax");
  repo.Commit({{"pricing.py", kFixed + tax},
               {kTestFile, "from pricing import tax\n" + kTest +
                               "\n\ndef test_tax():\n    assert tax(1) == 0\n"}});

  const Output output = Faultline(repo, Arguments{"bisect", "HEAD", "--json"} + kPytest);
  ASSERT_TRUE(Concluded(output, v1::VERDICT_FOUND, 0));
  EXPECT_EQ(output.job().epicenter().commit(), culprit);
  EXPECT_FALSE(output.job().epicenter().never_passed());
}

TEST(Bisect, IsolatesAJavaScriptTestToo) {
  const GitRepo repo;
  const std::string fixed = "export const fee = (total) => (total >= 100 ? 0 : 8);\n";
  const std::string buggy = "export const fee = (total) => (total > 100 ? 0 : 8);\n";
  const std::string tax = "export const tax = 0;\n";
  repo.Commit({{"shop.mjs", fixed}});
  const std::string culprit = repo.Commit({{"shop.mjs", buggy}});
  repo.Commit({{"shop.mjs", buggy + tax}}, "Add tax");
  repo.Commit({{"shop.mjs", fixed + tax},
               {"shop.test.mjs",
                "import assert from 'node:assert';\n"
                "import test from 'node:test';\n"
                "import { fee, tax } from './shop.mjs';\n"
                "test('tax', () => assert.equal(tax, 0));\n"
                "test('fee', () => assert.equal(fee(100), 0));\n"}});

  const Output output = Faultline(repo, {"bisect", "HEAD", "--json", "--", "node", "--test"});
  ASSERT_TRUE(Concluded(output, v1::VERDICT_FOUND, 0));
  EXPECT_EQ(output.job().epicenter().commit(), culprit);
}

TEST(Bisect, DoesNotBlameTheCommitWhereTheCodeStartsToImport) {
  const GitRepo repo;
  repo.Commit({{"pricing.py", "import long_gone\n" + kBuggy}});
  CommitFix(repo);

  const Output output = Faultline(repo, Arguments{"bisect", "HEAD", "--json"} + kPytest);
  ASSERT_TRUE(Concluded(output, v1::VERDICT_NARROWED, 3));
  EXPECT_EQ(output.job().epicenter().at_or_before(), repo.Git({"rev-parse", "HEAD~"}));
}

TEST(Bisect, RefusesAGoodRevisionThatIsUnknownOrTooNew) {
  const GitRepo repo;
  CommitFix(repo);
  EXPECT_TRUE(
      Refused(Faultline(repo, Arguments{"bisect", "HEAD", "--good", "v9"} + kPytest), "v9"));
  EXPECT_TRUE(Refused(Faultline(repo, Arguments{"bisect", "HEAD", "--good", "HEAD"} + kPytest),
                      "Name an older revision"));
}

}  // namespace
}  // namespace faultline::testing
