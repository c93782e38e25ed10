// `faultline init`, and that what it writes works.

#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

void ExpectProvenAfterInit(const Files& buggy, const Files& fix) {
  const GitRepo repo;
  repo.Commit(buggy);
  repo.Commit(fix);
  const Output init = Faultline(repo, {"init"});
  ASSERT_EQ(init.exit_code, 0) << init.err;
  EXPECT_TRUE(Concluded(Faultline(repo, {"prove", "HEAD", "--json"}), v1::VERDICT_PROVEN, 0));
  EXPECT_TRUE(Refused(Faultline(repo, {"init"}), "already exists"));
}

TEST(Init, APythonProjectWithASrcFolder) {
  ExpectProvenAfterInit({{"src/pricing.py", shop::kBuggy}},
                        {{"src/pricing.py", shop::kFixed},
                         {shop::kTestFile,
                          "import unittest\nimport pricing\n\n\nclass Fee(unittest.TestCase):\n"
                          "    def test_boundary(self):\n"
                          "        self.assertEqual(pricing.shipping_fee(100), 0)\n"}});
}

TEST(Init, AnNpmPackage) {
  ExpectProvenAfterInit(
      {{"package.json", R"({"scripts": {"test": "node --test"}})"},
       {"fee.js", "exports.fee = (total) => (total > 100 ? 0 : 8);\n"}},
      {{"fee.js", "exports.fee = (total) => (total >= 100 ? 0 : 8);\n"},
       {"test/fee.test.js",
        "const test = require('node:test');\nconst assert = require('node:assert');\n"
        "test('boundary', () => assert.equal(require('../fee').fee(100), 0));\n"}});
}

}  // namespace
}  // namespace faultline::testing
