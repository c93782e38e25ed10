// faultline-runner

#include <unistd.h>

#include <array>
#include <csignal>

#include "common/clock.h"
#include "common/flags/command.h"
#include "common/ids.h"
#include "common/limits.h"
#include "common/logging.h"
#include "common/signals.h"
#include "runner/daemon/runner.h"

namespace faultline::runner {
namespace {

struct Flags {
  EndpointFlags endpoint;
  std::string name;
  uint32_t slots = DefaultSlots();
  std::string cache_dir;
  uint64_t cache_size = uint64_t{20} << 30;

  SourceOptions sources;
  std::string ssh_key;

  ExecutorOptions executor;
  std::vector<std::string> toolchains;
  absl::Duration max_time;
  uint64_t max_memory = 0;
  uint64_t max_disk = 0;
  uint32_t max_processes = 0;
};

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

SourceOptions SourceOptionsFrom(const Flags& flags) {
  SourceOptions options = flags.sources;
  options.cache_folder = fs::absolute(flags.cache_dir) / "source";
  options.cache_bytes = flags.cache_size / 2;
  options.ca_file = flags.endpoint.ca_file;
  options.ssh_key_file = flags.ssh_key;
  return options;
}

absl::StatusOr<ExecutorOptions> ExecutorOptionsFrom(const Flags& flags) {
  ExecutorOptions options = flags.executor;
  options.cache_folder = fs::absolute(flags.cache_dir) / "runs";
  options.cache_bytes = flags.cache_size / 2;
  options.host_env = CurrentEnvironment();
  if (flags.max_time > absl::ZeroDuration())
    *options.caps.mutable_timeout() = ToProto(flags.max_time);
  options.caps.set_memory_bytes(flags.max_memory);
  options.caps.set_disk_bytes(flags.max_disk);
  options.caps.set_processes(flags.max_processes);

  for (const std::string& toolchain : flags.toolchains) {
    const std::size_t equals = toolchain.find('=');
    if (equals == 0 || equals == std::string::npos || !Exists(toolchain.substr(equals + 1))) {
      return BadInput("--toolchain {} should be NAME=DIR, with a folder that exists", toolchain);
    }
    options.toolchains[toolchain.substr(0, equals)] = fs::absolute(toolchain.substr(equals + 1));
  }
  return options;
}

absl::StatusOr<int> Serve(const Flags& flags) {
  // The first SIGTERM drains. Any other signal quits.
  std::stop_source drain;
  std::stop_source quit;
  const SignalWatcher signals([&](int signal) {
    if (signal != SIGTERM || !drain.request_stop()) quit.request_stop();
  });
  StartLogging("faultline-runner");

  ASSIGN_OR_RETURN(const Endpoint endpoint, ResolveEndpoint(flags.endpoint));
  ASSIGN_OR_RETURN(const ExecutorOptions executor, ExecutorOptionsFrom(flags));
  ASSIGN_OR_RETURN(Worker worker, MakeWorker(SourceOptionsFrom(flags), executor));

  std::vector<std::string> toolchains;
  toolchains.reserve(executor.toolchains.size());
  for (const auto& [name, folder] : executor.toolchains) toolchains.push_back(name);
  const std::unique_ptr<Link> link = Dial(endpoint);
  Runner runner(RandomHex(8), MakeProfile(flags.name, flags.slots, toolchains), *link,
                std::move(worker));

  const std::stop_callback on_drain(drain.get_token(), [&runner] {
    runner.Drain();
    Log(LogLevel::kInfo, "draining; another signal hands the running work back");
  });
  const std::stop_callback on_quit(quit.get_token(), [&runner] { runner.Quit(); });
  RETURN_IF_ERROR(runner.Run());
  return kExitGood;
}

void AddSandboxFlags(Command& command, Flags& flags) {
  command.Add("--toolchain NAME=DIR", flags.toolchains, "Offer a read-only root folder by name");
  command.Add("--allow-setup-network", flags.executor.dangerously_give_setup_a_network,
              "Give projects' `setup` steps this host's network");
  command.Add("--require-cgroups", flags.executor.require_cgroups,
              "Refuse to start where only rlimits could cap runs");
  command.Add("--max-time DURATION", flags.max_time, "The longest that a run may ask for");
  command.AddSize("--max-memory SIZE", flags.max_memory, "The most memory for a run");
  command.AddSize("--max-disk SIZE", flags.max_disk, "The most that a run may write");
  command.Add("--max-processes N", flags.max_processes, "The most processes and threads in a run");
}

int Main(int argc, char** argv) {
  Command command("faultline-runner", "Runs a Faultline coordinator's tasks in sandboxes.");
  Flags flags = {.name = HostName()};
  command.Add("--server URL", flags.endpoint.server, "grpcs://HOST:PORT, or grpc:// on loopback")
      .Env("FAULTLINE_SERVER")
      .Required();
  command.Add("--token-file FILE", flags.endpoint.token_file, "From `faultline runners token`")
      .Env("FAULTLINE_TOKEN_FILE");
  command.Add("--ca-file FILE", flags.endpoint.ca_file, "Authorities for the server and for HTTPS")
      .Env("FAULTLINE_CA_FILE");
  command.Add("--name NAME", flags.name, "For people (default: the host's name)");
  command.Add("--slots N", flags.slots, "Tasks at a time (default: one for each CPU)")
      .Between(1, kMaxSlots);
  command.Add("--cache-dir DIR", flags.cache_dir, "For mirrors, trees and layers").Required();
  command.AddSize("--cache-size SIZE", flags.cache_size, "Its bound (default: 20GiB)");
  command
      .Add("--allow-repo PREFIX", flags.sources.allowed_repositories,
           "A folder or URL under which repositories may be read")
      .Required();
  command.Add("--ssh-key FILE", flags.ssh_key, "For SSH addresses (default: the agent's keys)");
  command.Add("--fetch-timeout DURATION", flags.sources.fetch_timeout, "(default: 10m)");
  AddSandboxFlags(command, flags);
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
