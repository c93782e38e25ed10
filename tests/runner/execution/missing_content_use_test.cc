#include "runner/execution/missing_content_use.h"

#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

class MissingContentUse : public ::testing::Test {
 protected:
  MissingContentUse() : tree_(harness_.Tree({{"data/order.dat", "000"}, {"tests/a", ""}})) {
    Must(MakeFolders(tree_.files.Root().on_host() / "library"));
    tree_.missing_content = {{"data/order.dat", "It is in LFS."},
                             {"library", "It is a submodule."}};
  }

  // Returns why the run was refused for using missing content, or an empty string.
  std::string Refusal(const std::string& script, const std::string& fields = "") {
    const v1::RunResult result = Must(harness_.TryRun(tree_, script, fields)).result;
    if (result.cause() != v1::CAUSE_BAD_TREE) return "";
    EXPECT_EQ(result.outcome(), v1::OUTCOME_DID_NOT_RUN);
    return result.obstacle().message();
  }

  ExecutorHarness harness_;
  runner::Checkout tree_;
};

TEST_F(MissingContentUse, ARunThatOpensMissingContentNeitherPassesNorFails) {
  for (const char* script : {"cat data/order.dat", "grep 100 data/order.dat",
                             "ln data/order.dat copy; cat copy", "mv data other; cat other/*"}) {
    EXPECT_THAT(Refusal(script), HasSubstr("needs data/order.dat")) << script;
  }
}

TEST_F(MissingContentUse, ARunThatLooksIntoAMissingSubmoduleNeitherPassesNorFails) {
  for (const char* script : {"ls library", "test -e library/rates.h || true"}) {
    EXPECT_THAT(Refusal(script), HasSubstr("It is a submodule")) << script;
  }
}

TEST_F(MissingContentUse, ARunThatOnlyListsTheParentFoldersIsNotRefused) {
  EXPECT_EQ(Refusal("ls -l . data; for each in *; do test ! -e $each/settings; done"), "");
}

TEST_F(MissingContentUse, UseBySetupOrBuildRefusesTheRunToo) {
  for (const char* step : {"setup { script: 'cp data/* copy' inputs: 'data/' }",
                           "build { script: 'cp data/* copy' }"}) {
    EXPECT_THAT(Refusal("cat copy", fmt::format("project {{ {} }}", step)),
                HasSubstr("data/order.dat"));
  }
}

TEST_F(MissingContentUse, ARunIsDeclinedIfAnotherRunnerMightFetchWhatItNeeds) {
  tree_.declining_errors = {{"library", BadInput("not allowed")}};
  EXPECT_TRUE(harness_.TryRun(tree_, "cat tests/a").ok());
  EXPECT_TRUE(IsBadInput(harness_.TryRun(tree_, "cat library/a").status(), "not allowed"));
  EXPECT_TRUE(IsBadInput(
      harness_.TryRun(tree_, "true", "project { build { script: 'cat library/a' } }").status(),
      "not allowed"));
}

TEST(MissingContentUseUnobserved, AnIncompleteTraceCountsAsUse) {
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
