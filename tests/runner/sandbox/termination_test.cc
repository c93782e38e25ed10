#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/runner/sandbox/sandbox_harness.h"

namespace faultline::testing {
namespace {

using Kind = Termination::Kind;

constexpr const char* kServer =
    "import socket, time\n"
    "server = socket.create_server(('127.0.0.1', 8000))\n"
    "while server.accept()[0].recv(4) != b'quit': pass\n"
    "server.close()\n"
    "time.sleep(200)";

Step Service(Step step) {
  step.service = true;
  step.port = 8000;
  return step;
}

TEST(Termination, ASignalIsNotMistakenForAnExitCode) {
  SandboxHarness harness;
  const Termination exited = harness.TerminationOf(harness.Shell("exit 139"));
  EXPECT_EQ(exited.kind, Kind::kExited);
  EXPECT_EQ(exited.code, 139);
  const Termination crashed = harness.TerminationOf(harness.Shell("kill -SEGV $$"));
  EXPECT_EQ(crashed.kind, Kind::kSignalled);
  EXPECT_EQ(crashed.code, SIGSEGV);
}

TEST(Termination, ACommandThatCannotStartIsNotMistakenForAFailure) {
  SandboxHarness harness;
  const auto detail = [&](Step step) {
    const Termination termination = harness.TerminationOf(std::move(step));
    return termination.kind == Kind::kNotStarted ? termination.detail : "started";
  };
  EXPECT_EQ(detail(harness.Shell("exit 127")), "started");
  EXPECT_THAT(detail({.argv = {"no-such-tool"}}), HasSubstr("no-such-tool was not found"));
  EXPECT_THAT(detail({.argv = {"/etc/hosts"}}), HasSubstr("Permission denied"));
  EXPECT_THAT(detail({.argv = {"true"}, .directory = "/gone"}), HasSubstr("cannot enter /gone"));
}

TEST(Termination, ANulInACommandIsBadInput) {
  SandboxHarness harness;
  runner::Scratch scratch = Must(harness.sandbox->NewScratch());
  const Step step = harness.Shell(std::string("a\0b", 3));
  EXPECT_TRUE(IsBadInput(harness.TryRun({.steps = {step}}, scratch).status(), "NUL"));
}

TEST(Termination, AMountThatFailsIsAFaultAndNoResult) {
  SandboxHarness harness;
  runner::Scratch scratch = Must(harness.sandbox->NewScratch());
  const auto result = harness.TryRun({.mounts = {Mount::ReadOnly("/no/such/folder", "/there")},
                                      .steps = {harness.Shell("exit 1")}},
                                     scratch);
  EXPECT_TRUE(IsError(result.status(), absl::StatusCode::kInternal, "/no/such/folder"));
}

TEST(Termination, ARunThatWaitsTimesOut) {
  SandboxHarness harness;
  Step step = harness.Shell("sleep 200");
  step.timeout = absl::Milliseconds(300);
  step.extend_if_starved = true;
  const SandboxResult result = harness.Run({.steps = {step}});
  EXPECT_EQ(result.termination.kind, Kind::kTimedOut);
  EXPECT_FALSE(result.termination.starved);
  EXPECT_GE(result.duration, step.timeout);
}

TEST(Termination, UsageIsMeasured) {
  SandboxHarness harness;
  const SandboxResult result = harness.Run(
      {.steps = {harness.Python(
           "import time\ndata = b'x' * (50 << 20)\nwhile time.process_time() < 0.1: pass")}});
  EXPECT_GE(result.cpu_time, absl::Milliseconds(90));
  EXPECT_GE(result.peak_memory_bytes, 50 << 20);
}

TEST(Lifetime, AProcessLeftBehindEndsWithTheRun) {
  SandboxHarness harness;
  const std::string seconds = UniqueSeconds();
  harness.Output(
      fmt::format("setsid sleep {} & until grep -q ^sleep /proc/$!/cmdline; do :; done", seconds));
  EXPECT_FALSE(IsRunning(seconds));
}

TEST(Lifetime, AStopRequestEndsEverything) {
  SandboxHarness harness;
  const std::string seconds = UniqueSeconds();
  std::stop_source stop;
  const std::jthread stopper([&] {
    EXPECT_TRUE(Eventually([&] { return IsRunning(seconds); }));
    stop.request_stop();
  });
  runner::Scratch scratch = Must(harness.sandbox->NewScratch());
  const auto result = harness.TryRun({.steps = {harness.Shell("trap '' TERM; sleep " + seconds)}},
                                     scratch, stop.get_token());
  EXPECT_TRUE(absl::IsCancelled(result.status()));
  EXPECT_FALSE(IsRunning(seconds));
}

TEST(Lifetime, AKilledRunnerLeavesNoProcessAndItsFilesAreRemovedLater) {
  const TempFolder folder = Scratch();
  const std::string seconds = UniqueSeconds();
  const pid_t runner = fork();
  if (runner == 0) {
    setenv("TMPDIR", folder.path().c_str(), 1);
    SandboxHarness harness;
    harness.sandbox = Must(runner::Sandbox::Create(OptionsIn(folder.path())));
    harness.Output("sleep " + seconds);
    _exit(0);
  }
  const auto left_after_sweep = [&] {
    Must(runner::Sandbox::Create(OptionsIn(folder.path()))).reset();
    return Must(ListFolder(folder.path() / "runs")).size();
  };
  ASSERT_TRUE(Eventually([&] { return IsRunning(seconds); }));
  EXPECT_GE(left_after_sweep(), 1);

  kill(runner, SIGKILL);
  waitpid(runner, nullptr, 0);
  EXPECT_TRUE(Eventually([&] { return !IsRunning(seconds); }));
  EXPECT_TRUE(Eventually([&] { return left_after_sweep() == 0; }));
}

TEST(Steps, TheLastStartsOnceTheServiceIsUpAndTheScriptIsDone) {
  SandboxHarness harness;
  const SandboxResult result = harness.Run(
      {.steps = {Service(harness.Python(kServer)), harness.Shell("echo on > /tmp/switch"),
                 harness.Python("import socket; socket.create_connection(('localhost', 8000))\n"
                                "print(open('/tmp/switch').read(), end='')")}});
  EXPECT_EQ(result.step, 2);
  EXPECT_EQ(harness.output, "on\n");
}

TEST(Steps, AFailedStepKeepsTheRestFromRunning) {
  SandboxHarness harness;
  for (const Step& first : {harness.Shell("exit 3"), Service(harness.Shell("exit 3"))}) {
    const SandboxResult result = harness.Run({.steps = {first, harness.Shell("echo ran")}});
    EXPECT_EQ(result.step, 0);
    EXPECT_EQ(result.termination.code, 3);
    EXPECT_EQ(harness.output, "");
  }
}

TEST(Steps, AServiceThatGoesDownIsBlamedRatherThanTheLastStep) {
  SandboxHarness harness;
  const SandboxResult result = harness.Run(
      {.steps = {
           Service(harness.Python(kServer)),
           harness.Python("import socket\n"
                          "while (s := socket.socket()).connect_ex(('127.0.0.1', 8000)) == 0:\n"
                          "    s.send(b'quit')\n")}});
  EXPECT_EQ(result.step, 0);
  EXPECT_EQ(result.termination.detail, "port 8000 was closed");
}

}  // namespace
}  // namespace faultline::testing
