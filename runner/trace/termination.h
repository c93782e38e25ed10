#pragma once

#include <string>

namespace faultline::runner {

// How a sandboxed command ended. A fault of the sandbox itself is an error, never an Ending.
struct Termination {
  enum class Kind {
    kExited,
    kSignalled,
    kTimedOut,
    // It reached a cap on memory, processes, disk or output, whatever it did next.
    kCapped,
    // The program is missing or cannot be executed.
    kNotStarted,
  };

  Kind kind = Kind::kNotStarted;
  // The exit code for kExited, and the signal for kSignalled.
  int code = 0;
  // For kTimedOut: it spent so long waiting for a CPU that it may merely have been slow.
  bool starved = false;
  // For kTimedOut, kCapped and kNotStarted: which limit or program, as a phrase for users.
  std::string detail;
  // For kNotStarted: it is the working directory that is missing.
  bool no_directory = false;
};

}  // namespace faultline::runner
