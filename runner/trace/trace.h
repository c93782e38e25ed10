// The record of the programs that a sandbox ran and the paths that they used.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

// The shim (the sandbox's first process) uses this header too, so it cannot include common/files.h.
namespace faultline {
namespace fs = std::filesystem;
}  // namespace faultline

namespace faultline::runner {

// One successful exec. Paths are as the sandbox sees them.
struct TracedProgram {
  enum class End {
    // The program was still running when the sandbox command ended, or its end was not observed.
    kUnknown,
    kExited,
    kSignalled,
    // The program's process executed another program, which has this one as its `parent`.
    kReplaced,
  };

  // The process id in the sandbox's PID namespace.
  int pid = 0;
  // The index of the program that started this one. It is nullopt for the sandbox command itself.
  std::optional<std::size_t> parent;
  // The absolute path that was passed to exec. For a script, it is the script and not its
  // interpreter.
  fs::path path;
  std::vector<std::string> argv;
  fs::path directory;

  End end = End::kUnknown;
  // The exit code or the signal. It is zero for a signal that the kernel did not report.
  int code = 0;

  bool operator==(const TracedProgram&) const = default;
};

// What was observed of one sandbox command and all its descendants.
struct Trace {
  // False if the host cannot observe, or a limit was reached. The other fields may then lack
  // entries.
  bool complete = false;
  // The programs, in the order in which they started.
  std::vector<TracedProgram> programs;

  // The sets below hold paths relative to SandboxSpec::observed_folder, with symlinks resolved, and
  // "." is the folder itself. `read` has the paths that were read: a symlink counts when it is
  // followed, and a file counts even if it is only passed to stat. `listed` has the folders whose
  // entries were listed.
  std::set<std::string> read;
  std::set<std::string> listed;
  // The paths that were looked for and not found.
  std::set<std::string> sought;
  // The paths of `read` that were opened, executed, renamed or linked.
  std::set<std::string> opened;

  bool operator==(const Trace&) const = default;
};

}  // namespace faultline::runner
