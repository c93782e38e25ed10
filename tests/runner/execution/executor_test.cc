#include <csignal>

#include "common/clock.h"
#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

v1::RunResult ResultOf(const std::string& script, const std::string& fields = "") {
  ExecutorHarness harness;
  return Must(harness.TryRun(harness.Tree({}), script, fields)).result;
}

TEST(Executor, RecordsTheOutcomeAndTheResourcesUsed) {
  ExecutorHarness harness;
  const runner::Checkout tree = harness.Tree({{"sub/file", "text\n"}});
  const ExecutorHarness::RunOutput ran =
      Must(harness.TryRun(tree, "pwd; cat file; exit 3", "command { directory: 'sub' }"));
  EXPECT_EQ(ran.log, "/faultline/tree/sub\ntext\n");
  EXPECT_EQ(ran.result.outcome(), v1::OUTCOME_FAILED);
  EXPECT_EQ(ran.result.exit_code(), 3);
  EXPECT_EQ(ran.result.tree(), tree.tree_id);
  EXPECT_NE(ran.result.enforcement(), v1::ENFORCEMENT_UNSPECIFIED);
  EXPECT_GT(ran.result.peak_memory_bytes(), 0);
  EXPECT_GT(FromProto(ran.result.duration()), absl::ZeroDuration());
  EXPECT_GT(ran.metered, FromProto(ran.result.duration()));
}

TEST(Executor, TellsACrashAndAMissingProgramFromAFailure) {
  const v1::RunResult crashed = ResultOf("kill -SEGV $$");
  EXPECT_EQ(crashed.cause(), v1::CAUSE_CRASH);
  EXPECT_EQ(crashed.exit_code(), 128 + SIGSEGV);

  ExecutorHarness harness;
  const v1::RunResult missing =
      Must(harness.TryRun(harness.Tree({}), Parse<v1::RunTask>("command { argv: 'no-such-tool' }")))
          .result;
  EXPECT_EQ(missing.cause(), v1::CAUSE_TOOL_MISSING);
  EXPECT_FALSE(missing.has_exit_code());
}

TEST(Executor, VariablesComeFromTheProjectThenTheJobAndNeverFromTheHost) {
  ExecutorHarness harness;
  harness.options.host_env["SECRET"] = "example";
  EXPECT_EQ(harness.Output(
                harness.Tree({}), "echo $A $B ${SECRET-unset} $TZ $LANG $HOME",
                "project { env { key: 'A' value: 'project' } env { key: 'B' value: 'project' } }"
                "command { env { key: 'B' value: 'job' } }"),
            "project job unset UTC C.UTF-8 /faultline/home\n");
}

TEST(Executor, TheProjectsLimitsHoldUpToTheRunnersCaps) {
  EXPECT_THAT(ResultOf("sleep 200", "project { limits { timeout { nanos: 100000000 } } }")
                  .obstacle()
                  .message(),
              HasSubstr("time limit of 100 ms"));

  ExecutorHarness harness;
  harness.options.caps.set_disk_bytes(2 << 20);
  const auto cap_reached = [&](int asked_mebibytes) {
    const std::string fields =
        fmt::format("project {{ limits {{ disk_bytes: {} }} }}", asked_mebibytes << 20);
    return Must(harness.TryRun(harness.Tree({}), "head -c 3M /dev/zero > big", fields))
        .result.obstacle();
  };
  EXPECT_THAT(cap_reached(1).message(), HasSubstr("disk cap of 1 MiB"));
  EXPECT_THAT(cap_reached(100).message(), HasSubstr("disk cap of 2 MiB"));
}

TEST(Executor, ADirectoryMustBeInTheTree) {
  ExecutorHarness harness;
  EXPECT_TRUE(
      IsBadInput(harness.TryRun(harness.Tree({}), "true", "command { directory: '../x' }").status(),
                 "leads out of the repository"));
  const v1::RunResult missing = ResultOf("true", "command { directory: 'later' }");
  EXPECT_EQ(missing.cause(), v1::CAUSE_BAD_TREE);
  EXPECT_THAT(missing.obstacle().message(), HasSubstr("later"));
}

TEST(Executor, TheCacheMayBeDeletedBetweenRuns) {
  ExecutorHarness harness;
  const std::string build = "project { build { script: 'echo built > out' } }";
  harness.Output(harness.Tree({}), "grep built out", build);
  ASSERT_TRUE(Eventually([&] { return RemoveTree(harness.options.cache_folder).ok(); }));
  harness.Output(harness.Tree({}), "grep built out", build);
}

TEST(Services, AreUpBeforeTheTestAndShareAFreshTokenWithTheSwitchAlone) {
  ExecutorHarness harness;
  const runner::Checkout tree =
      harness.Tree({{"serve.py",
                     "import os, socket\n"
                     "open('/tmp/service', 'w').write(os.environ['FAULTLINE_FAULT_TOKEN'] + "
                     "os.environ['MODE'])\n"
                     "server = socket.create_server(('127.0.0.1', 8000))\n"
                     "while True: server.accept()\n"}});
  const auto token = [&] {
    return harness.Output(
        tree,
        "test -z \"$FAULTLINE_FAULT_TOKEN\" -a $MODE = on && cmp /tmp/service /tmp/switch && cat "
        "/tmp/switch",
        "project { services { name: 'shop' script: 'python3 -S serve.py' port: 8000 } }"
        "fault_switch { env { key: 'MODE' value: 'on' }"
        "               script: 'printf %s $FAULTLINE_FAULT_TOKEN$MODE > /tmp/switch' }");
  };
  const std::string first = token();
  EXPECT_THAT(first, ::testing::MatchesRegex("[0-9a-f]{32}on"));
  EXPECT_NE(token(), first);
}

TEST(Services, ThatDoNotComeUpAreNeverAFailingTest) {
  const auto error_message = [](const std::string& fields) {
    const v1::RunResult result = ResultOf("exit 1", fields);
    EXPECT_EQ(result.cause(), v1::CAUSE_SERVICE_ERROR);
    EXPECT_FALSE(result.has_exit_code());
    return result.obstacle().message();
  };
  const auto service = [](const std::string& fields) {
    return "project { services { name: 'shop' port: 8000 " + fields + " } }";
  };
  EXPECT_EQ(error_message(service("script: 'echo no database; exit 2'")),
            "the service shop exited with 2: no database");
  EXPECT_THAT(error_message(service("script: 'sleep 200 &'")), HasSubstr("foreground"));
  EXPECT_THAT(error_message(service("script: 'sleep 200' ready_timeout { nanos: 100000000 }")),
              HasSubstr("without opening port 8000"));
  EXPECT_EQ(error_message("fault_switch { script: 'echo refused; exit 1' }"),
            "the fault switch's script exited with 1: refused");
}

}  // namespace
}  // namespace faultline::testing
