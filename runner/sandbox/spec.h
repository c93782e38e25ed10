// What to run in a sandbox, and what came of it.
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

// For all the processes of a sandbox together.
struct Caps {
  uint64_t memory_bytes = uint64_t{8} << 30;
  // Threads count too.
  uint32_t processes = 4096;
  uint64_t disk_bytes = uint64_t{16} << 30;
  uint64_t output_bytes = uint64_t{2} << 30;
};

struct Step {
  // A first word without a slash is looked up on the PATH of `env`, inside the sandbox.
  std::vector<std::string> argv;
  // The whole environment.
  Environment env;
  fs::path directory = "/";
  // For a service: until it is up.
  absl::Duration timeout = absl::Minutes(10);
  // Make up for time spent waiting for a CPU, to at most a few times the timeout.
  bool extend_if_starved = false;

  // A service must stay up to the end. It is up once its loopback port, if it has one, is open.
  bool service = false;
  uint16_t port = 0;

  // Takes standard output and error, merged.
  std::function<void(std::string_view)> output;
};

struct SandboxSpec {
  // All that can be seen, besides /proc, /dev, an empty /tmp and a few generated files in /etc.
  std::vector<Mount> mounts;
  // Run in order, until the last one ends or an earlier one fails. The last is no service.
  std::vector<Step> steps;
  Caps caps;

  // A file, a folder or a glob, from the last step's directory. A folder stands for the *.xml at
  // any depth in it. The files that the step writes there are packed, as shim/collected_files.h
  // says, into `collect_to`, a path inside. A single file is removed before the step. Empty: none.
  fs::path collect_from;
  fs::path collect_to;

  // A path inside. If it is set, the last step is observed, and the result has its trace.
  fs::path observed_folder;
  // Paths cost far more to observe than programs. Without them, the trace's paths mean nothing.
  bool observe_paths = true;

  bool dangerously_share_the_network = false;
};

struct SandboxResult {
  // The step that `ending` is about.
  std::size_t step = 0;
  Termination termination;
  // Of that step.
  absl::Duration duration;
  // Of all steps.
  absl::Duration cpu_time;
  uint64_t peak_memory_bytes = 0;
  // Of the last step.
  Trace trace;
};

// The user's home folder, as /etc/passwd gives it. Whoever writes the spec mounts it.
inline constexpr std::string_view kHomeInside = "/faultline/home";

}  // namespace faultline::runner
