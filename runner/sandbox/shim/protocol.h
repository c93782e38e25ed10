// What the runner and the shim, the first process of every sandbox, say to each other. Both are
// always from the same build.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::shim {

// A socket. The shim sends events on it, and ends the sandbox when the runner's side closes.
inline constexpr int kControlFd = 3;
// A file that holds the encoded plan.
inline constexpr int kPlanFd = 4;

struct Step {
  std::vector<std::string> argv;
  // As NAME=VALUE.
  std::vector<std::string> env;
  std::string directory;
  int output_fd = -1;
  // A service stays up, and the next step starts once its port, if it has one, is open.
  bool service = false;
  int port = 0;
};

// Steps run in order, until the last one ends or an earlier one fails.
struct Plan {
  std::vector<Step> steps;
  // Each step writes "0" to these, to join the run's cgroups. The shim itself stays outside, so no
  // cap can keep it from reporting.
  std::vector<int> cgroup_fds;
  uint64_t max_file_bytes = 0;
  // Zero: no limit.
  uint64_t max_processes = 0;
  // As in SandboxSpec.
  std::string collect_from;
  std::string collect_to;
  // The folder whose paths the last step's trace names. Empty: the step is not observed.
  std::string observed_folder;
  bool observe_paths = true;
};

// No string of the plan may hold a NUL.
std::string Encode(Plan plan);
Plan Decode(std::string_view bytes);

// The shim sends kHello, kStarted for each step that it reaches, at most one of the endings, and
// kFinished.
struct Event {
  enum class Kind : int32_t {
    // Comes with a descriptor of the sandbox's /proc.
    kHello,
    kStarted,

    // The endings. `code` is the exit code, the signal or the errno.
    kExited,
    kSignalled,
    kNotExecuted,
    kNoDirectory,
    kPortClosed,

    // No other process is left. `code` is the number that had to be killed. Comes with a file that
    // holds the encoded trace, if the last step was observed.
    kFinished,
  };

  Kind kind = Kind::kHello;
  int32_t step = 0;
  int32_t code = 0;
  int64_t steady_nanoseconds = 0;
  // For kFinished.
  int64_t cpu_microseconds = 0;
  int64_t largest_process_bytes = 0;
};

}  // namespace faultline::shim
