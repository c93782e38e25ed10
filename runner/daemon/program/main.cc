// The faultline-runner program.

#include <atomic>
#include <csignal>
#include <optional>

#include "common/capabilities.h"
#include "common/disk_space.h"
#include "common/http/status_server.h"
#include "common/ids.h"
#include "common/signals.h"
#include "common/text.h"
#include "runner/daemon/disk_space_manager.h"
#include "runner/daemon/membership.h"
#include "runner/daemon/program/flags.h"
#include "runner/daemon/program/hosting.h"
#include "runner/daemon/program/metrics.h"
#include "runner/daemon/withholding.h"
#include "runner/drafting/model.h"
#include "runner/source/access.h"

namespace faultline::runner {
namespace {

// Turns signals into stop requests. If the first signal is SIGTERM, the runner drains: it finishes
// its tasks and takes no more. Any other or later signal makes it quit at once.
struct ShutdownRequests {
  std::stop_source drain;
  std::stop_source quit;

  void OnSignal(int signal) {
    const bool first = drain.request_stop();
    if (!first || signal != SIGTERM) quit.request_stop();
  }
};

v1::RunnerProfile ProfileFrom(const RunnerFlags& flags, const SourceOptions& sources,
                              const ExecutorOptions& executor) {
  std::vector<std::string> toolchains;
  toolchains.reserve(executor.toolchains.size());
  for (const auto& [name, folder] : executor.toolchains) toolchains.push_back(name);
  v1::RunnerProfile profile = MakeProfile(flags.slots, toolchains);
  for (const auto& [name, folder] : executor.fixtures) {
    profile.add_capabilities(FixtureCapability(EscapeBytes(name)));
  }
  if (!flags.model.empty()) profile.add_capabilities(std::string(kModelCapability));
  for (const std::string& label : flags.labels) profile.add_labels(EscapeBytes(label));
  for (const std::string& prefix : DeclaredPrefixes(sources))
    profile.add_repositories(EscapeBytes(prefix));
  return profile;
}

HealthMonitor::Checks ChecksFor(const RunnerFlags& flags, const ExecutorOptions& executor,
                                const DiskSpaceManager& disk_space) {
  return {
      .quick =
          [&flags, disk_space] {
            RETURN_IF_ERROR(MakeFolders(flags.cache_dir));
            disk_space.EvictIfLow();
            return CheckFreeSpace(flags.cache_dir, flags.min_free_disk);
          },
      .thorough = [executor] { return Executor::Create(executor).status(); },
  };
}

absl::StatusOr<int> Serve(const RunnerFlags& flags) {
  ShutdownRequests requests;
  const SignalWatcher signals(std::bind_front(&ShutdownRequests::OnSignal, &requests));
  StartLogging(flags.daemon.log_format());

  ASSIGN_OR_RETURN(Endpoint endpoint, ResolveEndpoint(flags.endpoint));
  ASSIGN_OR_RETURN(ExecutorOptions executor, ExecutorOptionsFrom(flags));
  RETURN_IF_ERROR(CheckModel(flags.model));
  // --withhold forbids the runner to send any source code to the coordinator. A draft is a test
  // that a language model writes.
  if (flags.withhold && !flags.model.empty()) {
    return BadInput("a draft is code, so a runner with --withhold takes no model");
  }

  // The status server starts before the runner registers with the coordinator, so that a runner
  // that is waiting for its coordinator passes liveness probes.
  Metrics metrics;
  std::unique_ptr<CoordinatorClient> coordinator;
  std::optional<Runner> runner;
  std::atomic<bool> joined = false;
  const auto ready = [&] { return joined ? runner->Ready() : absl::UnavailableError("joining"); };
  const StatusServer::Sources status = {
      .ready = ready, .metrics = [&] { return metrics.Render(flags.slots, ready().ok()); }};
  ASSIGN_OR_RETURN(const auto http, StatusServer::Start(flags.daemon.http_listen, status));

  const JoinOptions join = {.token_file = flags.endpoint.token_file,
                            .name = flags.name,
                            .credential_file = fs::path(flags.cache_dir) / "credential"};
  ASSIGN_OR_RETURN(const v1::JoinResponse membership,
                   JoinFleet(endpoint, join, requests.drain.get_token()));
  endpoint.token = membership.credential();
  Log(LogLevel::kInfo, "joined as runner {}", membership.runner_id());

  SourceOptions sources = SourceOptionsFrom(flags);
  // A hosted runner is shared by all tenants.
  if (membership.enrolment().hosted()) RETURN_IF_ERROR(RestrictForHosting(sources, executor));
  ASSIGN_OR_RETURN(Worker worker, MakeWorker(sources, executor, flags.model));
  const DiskSpaceManager disk_space(sources, executor, 2 * flags.min_free_disk);
  worker = disk_space.Wrap(std::move(worker));
  if (flags.withhold) worker = MakeWithholdingWorker(std::move(worker));

  coordinator = ConnectToCoordinator(endpoint);
  runner.emplace(RandomHex(8), ProfileFrom(flags, sources, executor), *coordinator,
                 metrics.Measure(std::move(worker)), ChecksFor(flags, executor, disk_space));
  joined = true;

  std::jthread drain_timer;
  const std::stop_callback on_drain(requests.drain.get_token(), [&] {
    runner->Drain();
    drain_timer = std::jthread([&](const std::stop_token& done) {
      if (SleepFor(flags.drain_timeout, done)) runner->Quit();
    });
    Log(LogLevel::kInfo, "draining; another signal stops the running tasks and returns them");
  });
  const std::stop_callback on_quit(requests.quit.get_token(), [&runner] { runner->Quit(); });
  RETURN_IF_ERROR(runner->Run());
  return kExitGood;
}

int Main(int argc, char** argv) {
  Command command("faultline-runner", "Runs a Faultline coordinator's tasks in sandboxes.");
  RunnerFlags flags;
  AddRunnerFlags(command, flags);
  command.Examples({"faultline runners token > join.token",
                    "faultline-runner --server grpc://127.0.0.1:7400 --token-file join.token \\",
                    "    --cache-dir cache --allow-repo /srv/git"});
  command.OnRun([&flags] { return Serve(flags); });
  return command.Main(argc, argv);
}

}  // namespace
}  // namespace faultline::runner

int main(int argc, char** argv) {
  return faultline::runner::Main(argc, argv);
}
