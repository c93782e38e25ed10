#include "runner/execution/runner_limits.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(RunnerLimits, OnlyThisRunnersOwnLimitsAreAReasonToTryAnother) {
  runner::ExecutorOptions options = {
      .caps = Parse<v1::Limits>("memory_bytes: 100 timeout { seconds: 60 }")};
  const auto tries_another = [&](v1::Cause cause, const std::string& limits = "") {
    const auto task = Parse<v1::RunTask>("project { limits { " + limits + " } }");
    return runner::ReasonToTryAnotherRunner(task, cause, options).has_value();
  };
  EXPECT_TRUE(tries_another(v1::CAUSE_TOOL_MISSING));
  EXPECT_TRUE(tries_another(v1::CAUSE_RESOURCE_CAP, "memory_bytes: 101"));
  EXPECT_FALSE(tries_another(v1::CAUSE_RESOURCE_CAP, "memory_bytes: 100 processes: 5"));
  EXPECT_TRUE(tries_another(v1::CAUSE_TIMEOUT, "timeout { seconds: 61 }"));
  EXPECT_FALSE(tries_another(v1::CAUSE_TIMEOUT));
  EXPECT_FALSE(tries_another(v1::CAUSE_BUILD_ERROR, "memory_bytes: 101"));

  EXPECT_TRUE(tries_another(v1::CAUSE_SETUP_ERROR));
  options.dangerously_give_setup_a_network = true;
  EXPECT_FALSE(tries_another(v1::CAUSE_SETUP_ERROR));
}

}  // namespace
}  // namespace faultline::testing
