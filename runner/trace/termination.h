// The ways in which a sandboxed command can end.
#pragma once

#include <string>

namespace faultline::runner {

// How a sandboxed command ended. A failure of the sandbox itself is an error, never a Termination.
struct Termination {
  enum class Kind {
    kExited,
    kSignalled,
    kTimedOut,
    // The command reached a cap on memory, processes, disk or output, however it ended afterwards.
    kCapped,
    // The program is missing or cannot be executed.
    kNotStarted,
  };

  Kind kind = Kind::kNotStarted;
  // The exit code for kExited, and the signal for kSignalled.
  int code = 0;
  // For kTimedOut: true if the command waited so long for a CPU that it may only have been slow.
  bool starved = false;
  // For kTimedOut, kCapped and kNotStarted: a phrase for users that names the limit or the program.
  std::string detail;
  // For kNotStarted: true if the working directory is missing.
  bool no_directory = false;
};

}  // namespace faultline::runner
