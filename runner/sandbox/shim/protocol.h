// The protocol between the runner and the shim, the first process of every sandbox. Both always
// come from the same build.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::shim {

// The control socket. The shim sends events on it, and ends the sandbox when the runner closes its
// end.
inline constexpr int kControlFd = 3;
// A file that holds the encoded Plan.
inline constexpr int kPlanFd = 4;

// One command of a plan.
struct Step {
  std::vector<std::string> argv;
  // Each variable has the form NAME=VALUE.
  std::vector<std::string> env;
  std::string directory;
  int output_fd = -1;
  // A service keeps running. The next step starts once the service's port, if it has one, is open.
  bool service = false;
  int port = 0;
};

// What the shim must run. Steps run in order, until the last one ends or an earlier one fails.
struct Plan {
  std::vector<Step> steps;
  // Each step writes "0" to these files to join the run's cgroups. The shim stays outside them, so
  // that no resource limit can stop it from reporting.
  std::vector<int> cgroup_fds;
  uint64_t max_file_bytes = 0;
  // Zero means no limit.
  uint64_t max_processes = 0;
  // The files, such as JUnit reports, that the last step writes and that match `collect_from` are
  // packed into `collect_to`. SandboxSpec::collect_from has the details.
  std::string collect_from;
  std::string collect_to;
  // If this is set, the shim traces the last step: it records the programs that the step runs and,
  // if `observe_paths` is true, the paths in this folder that the step uses.
  std::string observed_folder;
  bool observe_paths = true;
};

// No string of the plan may contain a NUL.
std::string Encode(Plan plan);
Plan Decode(std::string_view bytes);

// A message from the shim. The shim sends kHello, then kStarted for each step that it reaches, then
// at most one termination event, then kFinished.
struct Event {
  enum class Kind : int32_t {
    // A descriptor of the sandbox's /proc is attached.
    kHello,
    kStarted,

    // The next five kinds are the termination events. `code` is the exit code, the signal or the
    // errno.
    kExited,
    kSignalled,
    kNotExecuted,
    kNoDirectory,
    kPortClosed,

    // No other process is left. `code` is the number of processes that had to be killed. If the
    // last step was traced, a file with the encoded trace is attached.
    kFinished,
  };

  Kind kind = Kind::kHello;
  int32_t step = 0;
  int32_t code = 0;
  int64_t steady_nanoseconds = 0;
  // These two fields are set only for kFinished.
  int64_t cpu_microseconds = 0;
  int64_t largest_process_bytes = 0;
};

}  // namespace faultline::shim
