// The command line of faultline-runner.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/flags/daemon.h"
#include "runner/daemon/runner.h"

namespace faultline::runner {

// The parsed flags. SourceOptionsFrom and ExecutorOptionsFrom turn them into options.
struct RunnerFlags {
  DaemonFlags daemon;
  EndpointFlags endpoint;
  std::string name;
  uint32_t slots = DefaultSlots();
  std::vector<std::string> labels;
  // If true, the runner sends the coordinator no logs, failure messages or source lines.
  bool withhold = false;
  absl::Duration drain_timeout = absl::InfiniteDuration();

  std::string cache_dir;
  uint64_t cache_size = uint64_t{20} << 30;
  uint64_t min_free_disk = uint64_t{1} << 30;

  SourceOptions sources;
  std::string git_ca_file;
  std::string ssh_key;
  std::string known_hosts;

  ExecutorOptions executor;
  std::vector<std::string> toolchains;
  std::vector<std::string> fixtures;
  std::string setup_ca_file;
  std::vector<std::string> setup_secrets;
  absl::Duration max_time;
  uint64_t max_memory = 0;
  uint64_t max_disk = 0;
  uint32_t max_processes = 0;

  ModelOptions model;
};

void AddRunnerFlags(Command& command, RunnerFlags& flags);

SourceOptions SourceOptionsFrom(const RunnerFlags& flags);
absl::StatusOr<ExecutorOptions> ExecutorOptionsFrom(const RunnerFlags& flags);

}  // namespace faultline::runner
