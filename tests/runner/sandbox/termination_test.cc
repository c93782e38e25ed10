#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/runner/sandbox/bench.h"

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
  Bench bench;
  const Termination exited = bench.TerminationOf(bench.Shell("exit 139"));
  EXPECT_EQ(exited.kind, Kind::kExited);
  EXPECT_EQ(exited.code, 139);
  const Termination crashed = bench.TerminationOf(bench.Shell("kill -SEGV $$"));
  EXPECT_EQ(crashed.kind, Kind::kSignalled);
  EXPECT_EQ(crashed.code, SIGSEGV);
}

TEST(Termination, WhatCannotStartIsNotMistakenForAFailure) {
  Bench bench;
  const auto detail = [&](Step step) {
    const Termination termination = bench.TerminationOf(std::move(step));
    return termination.kind == Kind::kNotStarted ? termination.detail : "started";
  };
  EXPECT_EQ(detail(bench.Shell("exit 127")), "started");
  EXPECT_THAT(detail({.argv = {"no-such-tool"}}), HasSubstr("no-such-tool was not found"));
  EXPECT_THAT(detail({.argv = {"/etc/hosts"}}), HasSubstr("Permission denied"));
  EXPECT_THAT(detail({.argv = {"true"}, .directory = "/gone"}), HasSubstr("cannot enter /gone"));
}

TEST(Termination, ANulInACommandIsBadInput) {
  Bench bench;
  runner::Scratch scratch = Must(bench.sandbox->NewScratch());
  const Step step = bench.Shell(std::string("a\0b", 3));
  EXPECT_TRUE(IsBadInput(bench.TryRun({.steps = {step}}, scratch).status(), "NUL"));
}

TEST(Termination, AMountThatFailsIsAFaultAndNoResult) {
  Bench bench;
  runner::Scratch scratch = Must(bench.sandbox->NewScratch());
  const auto result = bench.TryRun(
      {.mounts = {Mount::ReadOnly("/no/such/folder", "/there")}, .steps = {bench.Shell("exit 1")}},
      scratch);
  EXPECT_TRUE(IsError(result.status(), absl::StatusCode::kInternal, "/no/such/folder"));
}

TEST(Termination, ARunThatWaitsTimesOut) {
  Bench bench;
  Step step = bench.Shell("sleep 200");
  step.timeout = absl::Milliseconds(300);
  step.extend_if_starved = true;
  const SandboxResult result = bench.Run({.steps = {step}});
  EXPECT_EQ(result.termination.kind, Kind::kTimedOut);
  EXPECT_FALSE(result.termination.starved);
  EXPECT_GE(result.duration, step.timeout);
}

TEST(Termination, UsageIsMeasured) {
  Bench bench;
  const SandboxResult result = bench.Run(
      {.steps = {bench.Python(
           "import time\ndata = b'x' * (50 << 20)\nwhile time.process_time() < 0.1: pass")}});
  EXPECT_GE(result.cpu_time, absl::Milliseconds(90));
  EXPECT_GE(result.peak_memory_bytes, 50 << 20);
}

TEST(Lifetime, AProcessLeftBehindEndsWithTheRun) {
  Bench bench;
  const std::string seconds = UniqueSeconds();
  bench.Output(
      fmt::format("setsid sleep {} & until grep -q ^sleep /proc/$!/cmdline; do :; done", seconds));
  EXPECT_FALSE(IsRunning(seconds));
}

TEST(Lifetime, AStopRequestEndsEverything) {
  Bench bench;
  const std::string seconds = UniqueSeconds();
  std::stop_source stop;
  const std::jthread stopper([&] {
    EXPECT_TRUE(Eventually([&] { return IsRunning(seconds); }));
    stop.request_stop();
  });
  runner::Scratch scratch = Must(bench.sandbox->NewScratch());
  const auto result = bench.TryRun({.steps = {bench.Shell("trap '' TERM; sleep " + seconds)}},
                                   scratch, stop.get_token());
  EXPECT_TRUE(absl::IsCancelled(result.status()));
  EXPECT_FALSE(IsRunning(seconds));
}

TEST(Lifetime, AKilledRunnerLeavesNoProcessAndItsFilesAreSwept) {
  const TempFolder folder = Scratch();
  const std::string seconds = UniqueSeconds();
  const pid_t runner = fork();
  if (runner == 0) {
    setenv("TMPDIR", folder.path().c_str(), 1);
    Bench bench;
    bench.sandbox = Must(runner::Sandbox::Create(OptionsIn(folder.path())));
    bench.Output("sleep " + seconds);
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
  Bench bench;
  const SandboxResult result = bench.Run(
      {.steps = {Service(bench.Python(kServer)), bench.Shell("echo on > /tmp/switch"),
                 bench.Python("import socket; socket.create_connection(('localhost', 8000))\n"
                              "print(open('/tmp/switch').read(), end='')")}});
  EXPECT_EQ(result.step, 2);
  EXPECT_EQ(bench.output, "on\n");
}

TEST(Steps, OneThatFailsKeepsTheRestFromRunning) {
  Bench bench;
  for (const Step& first : {bench.Shell("exit 3"), Service(bench.Shell("exit 3"))}) {
    const SandboxResult result = bench.Run({.steps = {first, bench.Shell("echo ran")}});
    EXPECT_EQ(result.step, 0);
    EXPECT_EQ(result.termination.code, 3);
    EXPECT_EQ(bench.output, "");
  }
}

TEST(Steps, AServiceThatGoesDownIsBlamedRatherThanTheLastStep) {
  Bench bench;
  const SandboxResult result = bench.Run(
      {.steps = {Service(bench.Python(kServer)),
                 bench.Python("import socket\n"
                              "while (s := socket.socket()).connect_ex(('127.0.0.1', 8000)) == 0:\n"
                              "    s.send(b'quit')\n")}});
  EXPECT_EQ(result.step, 0);
  EXPECT_EQ(result.termination.detail, "port 8000 was closed");
}

}  // namespace
}  // namespace faultline::testing
