// The input and the result of a sandbox run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "common/process.h"
#include "runner/sandbox/mounts.h"
#include "runner/trace/termination.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Resource limits, each for all the processes of a sandbox together.
struct Caps {
  uint64_t memory_bytes = uint64_t{8} << 30;
  // Threads count as processes.
  uint32_t processes = 4096;
  uint64_t disk_bytes = uint64_t{16} << 30;
  uint64_t output_bytes = uint64_t{2} << 30;
};

// One command to run in a sandbox.
struct Step {
  // A first word without a slash is looked up on the PATH of `env`, inside the sandbox.
  std::vector<std::string> argv;
  // The complete environment. Nothing is inherited.
  Environment env;
  fs::path directory = "/";
  // The step's time limit. For a service (see below), this is the time that it gets to start up.
  absl::Duration timeout = absl::Minutes(10);
  // If true, time spent waiting for a CPU extends the timeout, to at most a few times its length.
  bool extend_if_starved = false;

  // A service is a background step, such as a database, that must keep running until the last step
  // ends. If it has a `port`, it has started up once that loopback port is open.
  bool service = false;
  uint16_t port = 0;

  // Receives standard output and standard error, merged.
  std::function<void(std::string_view)> output;
};

// Everything that one sandbox mounts and runs.
struct SandboxSpec {
  // Everything that the steps can see, besides /proc, /dev, an empty /tmp and a few generated files
  // in /etc.
  std::vector<Mount> mounts;
  // The steps run in order, until the last one ends or an earlier one fails. The last must not be a
  // service.
  std::vector<Step> steps;
  Caps caps;

  // Selects the test reports to collect after the last step. `collect_from` is a file, a folder or
  // a glob, relative to that step's directory. A folder means the *.xml files at any depth in it.
  // The matching files that the step writes are packed into `collect_to`, a path inside the
  // sandbox, in the format of shim/collected_files.h. If `collect_from` names a single file, any
  // old copy is removed before the step. If it is empty, nothing is collected.
  fs::path collect_from;
  fs::path collect_to;

  // A path inside the sandbox. If it is set, the last step is observed: the result's trace records
  // the programs that it ran, and the paths in this folder that it used.
  fs::path observed_folder;
  // If false, only programs are observed, which costs far less, and the trace's paths must be
  // ignored.
  bool observe_paths = true;

  bool dangerously_share_the_network = false;
};

// How a sandbox's steps ended, and what they used.
struct SandboxResult {
  // The index of the step that `termination` describes.
  std::size_t step = 0;
  Termination termination;
  // The wall time of that step.
  absl::Duration duration;
  // The CPU time of all steps.
  absl::Duration cpu_time;
  uint64_t peak_memory_bytes = 0;
  // The trace of the last step.
  Trace trace;
};

// The home folder that the sandbox's /etc/passwd names. The caller must mount it.
inline constexpr std::string_view kHomeInside = "/faultline/home";

}  // namespace faultline::runner
