// Tests that a splice (a text replacement, such as a mutant) which breaks a script's syntax does
// not count as a test failure.

#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

class SplicedSyntax : public ::testing::Test {
 protected:
  // Runs a test command that fails if the script fee.sh fails, and hides the shell's messages.
  // `body` is the script's text with the splice already applied at its start. `texts` sets the
  // splice's `old_text` and `new_text`. Leave it empty for a withheld mutant: one from a runner
  // that keeps source text private, and so reports only the position.
  v1::RunResult RunScript(const std::string& body, const std::string& texts = "") {
    const std::string header = "#!/bin/sh\n";
    const std::string splice = fmt::format(
        "tree {{ edits {{ splice {{ path: 'fee.sh' offset: {} {} }} }} }}", header.size(), texts);
    const runner::Checkout tree = harness_.Tree({{"fee.sh", header + body}});
    return Must(harness_.TryRun(tree, "sh fee.sh 2>/dev/null || exit 1", splice)).result;
  }

  ExecutorHarness harness_;
};

TEST_F(SplicedSyntax, AWithheldMutantThatDoesNotParseDidNotRun) {
  const v1::RunResult result = RunScript("if true\n");
  EXPECT_EQ(result.outcome(), v1::OUTCOME_DID_NOT_RUN);
  EXPECT_EQ(result.cause(), v1::CAUSE_COLLECTION_ERROR);
  EXPECT_EQ(result.obstacle().message(), "fee.sh has a syntax error");
}

TEST_F(SplicedSyntax, AWithheldMutantThatParsesStillFails) {
  EXPECT_EQ(RunScript("false\n").outcome(), v1::OUTCOME_FAILED);
}

TEST_F(SplicedSyntax, ASpliceWithTextIsBlamedOnlyIfTheOriginalParses) {
  EXPECT_EQ(RunScript("if true\n", "old_text: 'echo' new_text: 'if'").cause(),
            v1::CAUSE_COLLECTION_ERROR);
  EXPECT_EQ(RunScript("if true\n", "old_text: 'while' new_text: 'if'").outcome(),
            v1::OUTCOME_FAILED);
}

}  // namespace
}  // namespace faultline::testing
