#include "runner/daemon/program/flags.h"

#include <unistd.h>

#include <array>

#include "common/clock.h"
#include "common/limits.h"
#include "runner/drafting/model_flags.h"
#include "runner/source/access.h"

namespace faultline::runner {
namespace {

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

void AddSandboxFlags(Command& command, RunnerFlags& flags) {
  command.Add("--toolchain NAME=DIR", flags.toolchains, "Offer a read-only root folder by name");
  command.Add("--fixture NAME=PATH", flags.fixtures, "Offer tests a read-only folder by name");
  command.Add("--require-cgroups", flags.executor.require_cgroups,
              "Refuse to start where only rlimits could cap runs");
  command.Add("--max-time DURATION", flags.max_time, "The longest timeout that a run may ask for");
  command.AddSize("--max-memory SIZE", flags.max_memory, "The most memory for a run");
  command.AddSize("--max-disk SIZE", flags.max_disk, "The most that a run may write");
  command.Add("--max-processes N", flags.max_processes, "The most processes and threads in a run");
}

void AddSetupFlags(Command& command, RunnerFlags& flags) {
  command.Add("--allow-setup-network", flags.executor.dangerously_give_setup_a_network,
              "Give every `setup` step this host's network");
  command.Add("--setup-proxy URL", flags.executor.setup_access.proxy,
              "Proxy for a `setup` that matches the default branch's");
  command.Add("--setup-ca-file FILE", flags.setup_ca_file, "CA bundle for such a `setup`");
  command.Add("--setup-secret NAME=FILE", flags.setup_secrets,
              "Give such a `setup` a variable with the file's content");
}

void AddSourceFlags(Command& command, RunnerFlags& flags) {
  command
      .Add("--allow-repo PREFIX", flags.sources.allowed_repositories,
           "A folder or URL under which repositories may be read; may hold {tenant}")
      .Required();
  command.Add("--ssh-key FILE", flags.ssh_key,
              "Private key for SSH addresses (default: the agent's keys)");
  command.Add("--known-hosts FILE", flags.known_hosts,
              "Trusted SSH servers (default: ~/.ssh/known_hosts)");
  command.Add("--git-ca-file FILE", flags.git_ca_file,
              "CA bundle for HTTPS addresses (default: the system's)");
  command.Add("--fetch-timeout DURATION", flags.sources.fetch_timeout,
              "Time limit for one fetch (default: 10m)");
}

}  // namespace

void AddRunnerFlags(Command& command, RunnerFlags& flags) {
  flags.name = HostName();
  command.Add("--server URL", flags.endpoint.server, "grpcs://HOST:PORT, or grpc:// on loopback")
      .Required();
  AddEndpointFlags(command, flags.endpoint);
  command.Add("--name NAME", flags.name, "The runner's display name (default: the host's name)");
  command.Add("--label LABEL", flags.labels, "A label that jobs can require of a runner");
  command.Add("--withhold", flags.withhold, "Send no logs, failure messages or source lines");
  command.Add("--slots N", flags.slots, "Tasks at a time (default: one for each CPU)")
      .Between(1, kMaxSlots);
  command.Add("--drain-timeout DURATION", flags.drain_timeout,
              "Give up running tasks this long after SIGTERM (default: never)");
  command
      .Add("--cache-dir DIR", flags.cache_dir,
           "Folder for the runner's credential, mirrors, trees and layers")
      .Required();
  command.AddSize("--cache-size SIZE", flags.cache_size, "The cache's size limit (default: 20GiB)");
  command.AddSize("--min-free-disk SIZE", flags.min_free_disk,
                  "Shrink the cache below twice this, and take no work below it (default: 1GiB)");
  AddSourceFlags(command, flags);
  AddSandboxFlags(command, flags);
  AddSetupFlags(command, flags);
  AddModelFlags(command, flags.model);
  AddDaemonFlags(command, flags.daemon);
}

SourceOptions SourceOptionsFrom(const RunnerFlags& flags) {
  SourceOptions options = flags.sources;
  for (std::string& prefix : options.allowed_repositories) prefix = AbsolutePrefix(prefix);
  options.cache_folder = fs::absolute(flags.cache_dir) / "source";
  options.cache_bytes = flags.cache_size / 2;
  options.private_folder = fs::absolute(flags.cache_dir);
  options.ca_file = flags.git_ca_file;
  options.known_hosts_file = flags.known_hosts;
  options.ssh_key_file = flags.ssh_key;
  return options;
}

absl::StatusOr<ExecutorOptions> ExecutorOptionsFrom(const RunnerFlags& flags) {
  ExecutorOptions options = flags.executor;
  options.cache_folder = fs::absolute(flags.cache_dir) / "runs";
  options.cache_bytes = flags.cache_size / 2;
  options.host_env = CurrentEnvironment();
  if (flags.max_time > absl::ZeroDuration())
    *options.caps.mutable_timeout() = ToProto(flags.max_time);
  options.caps.set_memory_bytes(flags.max_memory);
  options.caps.set_disk_bytes(flags.max_disk);
  options.caps.set_processes(flags.max_processes);

  ASSIGN_OR_RETURN(options.toolchains, ParseNamedPaths("--toolchain", flags.toolchains));
  ASSIGN_OR_RETURN(options.fixtures, ParseNamedPaths("--fixture", flags.fixtures));
  options.setup_access.ca_file = flags.setup_ca_file;
  ASSIGN_OR_RETURN(options.setup_access.secret_files,
                   ParseNamedPaths("--setup-secret", flags.setup_secrets));

  for (const std::string& path : {flags.cache_dir, flags.endpoint.token_file,
                                  flags.endpoint.key_file, flags.ssh_key, flags.model.key_file}) {
    if (!path.empty()) options.private_paths.emplace_back(path);
  }
  for (const auto& [name, file] : options.setup_access.secret_files) {
    options.private_paths.push_back(file);
  }
  return options;
}

}  // namespace faultline::runner
