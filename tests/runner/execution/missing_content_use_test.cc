#include "runner/execution/missing_content_use.h"

#include "tests/runner/execution/rig.h"

namespace faultline::testing {
namespace {

class GapUse : public ::testing::Test {
 protected:
  GapUse() : tree_(rig_.Tree({{"data/order.dat", "000"}, {"tests/a", ""}})) {
    Must(MakeFolders(tree_.files.Root().on_host() / "library"));
    tree_.missing_content = {{"data/order.dat", "It is in LFS."},
                             {"library", "It is a submodule."}};
  }

  // Empty unless the run is refused for a gap.
  std::string Refusal(const std::string& script, const std::string& fields = "") {
    const v1::RunResult result = Must(rig_.TryRun(tree_, script, fields)).result;
    if (result.cause() != v1::CAUSE_BAD_TREE) return "";
    EXPECT_EQ(result.outcome(), v1::OUTCOME_DID_NOT_RUN);
    return result.obstacle().message();
  }

  Rig rig_;
  runner::Checkout tree_;
};

TEST_F(GapUse, ARunThatOpensMissingContentNeitherPassesNorFails) {
  for (const char* script : {"cat data/order.dat", "grep 100 data/order.dat",
                             "ln data/order.dat copy; cat copy", "mv data other; cat other/*"}) {
    EXPECT_THAT(Refusal(script), HasSubstr("needs data/order.dat")) << script;
  }
}

TEST_F(GapUse, NorDoesOneThatLooksIntoAMissingSubmodule) {
  for (const char* script : {"ls library", "test -e library/rates.h || true"}) {
    EXPECT_THAT(Refusal(script), HasSubstr("It is a submodule")) << script;
  }
}

TEST_F(GapUse, ARunThatOnlyPassesThemByCounts) {
  EXPECT_EQ(Refusal("ls -l . data; for each in *; do test ! -e $each/settings; done"), "");
}

TEST_F(GapUse, WhatAnEarlierStepMayHaveCopiedCountsToo) {
  for (const char* step : {"setup { script: 'cp data/* copy' inputs: 'data/' }",
                           "build { script: 'cp data/* copy' }"}) {
    EXPECT_THAT(Refusal("cat copy", fmt::format("project {{ {} }}", step)),
                HasSubstr("data/order.dat"));
  }
}

TEST_F(GapUse, AGapThatAnotherRunnerMightNotHaveDeclinesTheRunsThatNeedIt) {
  tree_.declining_errors = {{"library", BadInput("not allowed")}};
  EXPECT_TRUE(rig_.TryRun(tree_, "cat tests/a").ok());
  EXPECT_TRUE(IsBadInput(rig_.TryRun(tree_, "cat library/a").status(), "not allowed"));
  EXPECT_TRUE(IsBadInput(
      rig_.TryRun(tree_, "true", "project { build { script: 'cat library/a' } }").status(),
      "not allowed"));
}

TEST(GapUseUnobserved, IsNeverRuledOut) {
  const runner::Trace incomplete;
  EXPECT_THAT(runner::CheckMissingContentUse({{"order.dat", ""}}, {}, {&incomplete})
                  .value()
                  .obstacle()
                  .message(),
              HasSubstr("could not be observed"));
  EXPECT_FALSE(runner::CheckMissingContentUse({}, {}, {&incomplete}).has_value());
}

}  // namespace
}  // namespace faultline::testing
