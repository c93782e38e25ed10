// What the processes of a sandbox were observed to do.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

// The shim uses this header too, so it cannot include common/files.h.
namespace faultline {
namespace fs = std::filesystem;
}  // namespace faultline

namespace faultline::runner {

// One successful exec. Paths are as the sandbox sees them.
struct TracedProgram {
  enum class End {
    // It was still running when its step ended, or its end was not seen.
    kUnknown,
    kExited,
    kSignalled,
    // Its process went on to execute another program, whose `parent` it is.
    kReplaced,
  };

  // In the sandbox's PID namespace.
  int pid = 0;
  // The index of the program that started it. Nothing for the step's own command.
  std::optional<std::size_t> parent;
  // Absolute, as it was given to exec: for a script, the script and not its interpreter.
  fs::path path;
  std::vector<std::string> argv;
  fs::path directory;

  End end = End::kUnknown;
  // The exit code or the signal. Zero for a signal that the kernel does not name.
  int code = 0;

  bool operator==(const TracedProgram&) const = default;
};

struct Trace {
  // False if the host cannot observe, or a limit was reached. What is absent below is then unknown.
  bool complete = false;
  // In the order in which they started.
  std::vector<TracedProgram> programs;

  // Paths within the observed folder, relative to it and without links. The folder itself is ".".
  // A link counts as read when it is followed, and a file when only its status is asked for.
  std::set<std::string> read;
  std::set<std::string> listed;
  // Looked for, and not there.
  std::set<std::string> sought;
  // Those of `read` that were opened, executed or given another name.
  std::set<std::string> opened;

  bool operator==(const Trace&) const = default;
};

}  // namespace faultline::runner
