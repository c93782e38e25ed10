#include "common/glob.h"

#include <gtest/gtest.h>

namespace faultline {
namespace {

TEST(Glob, WithoutASlashMatchesAtAnyDepth) {
  EXPECT_TRUE(MatchesGlob("*_check.py", "a/b/fee_check.py"));
  EXPECT_TRUE(MatchesGlob("checks/", "a/checks/fee.py"));
  EXPECT_FALSE(MatchesGlob("checks", "a/rechecks/fee.py"));
}

TEST(Glob, WithASlashStartsAtTheRoot) {
  EXPECT_TRUE(MatchesGlob("qa/*.py", "qa/fee.py"));
  EXPECT_TRUE(MatchesGlob("./fee.py", "fee.py"));
  EXPECT_FALSE(MatchesGlob("./fee.py", "qa/fee.py"));
  EXPECT_FALSE(MatchesGlob("qa/*.py", "src/qa/fee.py"));
  EXPECT_FALSE(MatchesGlob("qa/*.py", "qa/deep/fee.py"));
}

TEST(Glob, TwoStarsSpanAnyNumberOfFolders) {
  EXPECT_TRUE(MatchesGlob("qa/**/*.py", "qa/fee.py"));
  EXPECT_TRUE(MatchesGlob("qa/**/*.py", "qa/a/b/fee.py"));
  EXPECT_TRUE(MatchesGlob("qa/**", "qa/a/b/fee.py"));
  EXPECT_FALSE(MatchesGlob("qa/**/*.py", "qa/a/fee.js"));
}

}  // namespace
}  // namespace faultline
