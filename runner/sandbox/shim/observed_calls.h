// The system calls that an observed process reports to the shim, and the filter that selects them.
#pragma once

#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {

struct ObservedCall {
  enum class Kind {
    kOpen,
    // openat2, whose flags are in a struct.
    kOpenWithStruct,
    // Examines a path, following a link at its end unless the flags have AT_SYMLINK_NOFOLLOW.
    kStat,
    // Examines a path without following a link at its end.
    kLstat,
    // Gives another name to a path, and so to all that is beneath it.
    kRename,
    kList,
    kExec,
    kSigaction,
    kPtrace,
    // These two are reported only where the kernel keeps no exit status for a pidfd.
    kExit,
    kRaise,
  };
  static constexpr int kNone = -1;

  int number;
  Kind kind;
  // Positions among the call's arguments.
  int folder = kNone;
  int path = kNone;
  int flags = kNone;
};

// Null if the call is not observed.
const ObservedCall* FindObservedCall(long number);

// What to report beside execs and renames.
struct FilterOptions {
  bool paths = false;
  bool exits = false;
};

// Puts the calling process, and all that it starts, under the filter. Returns the listener, which
// is not valid if this host cannot observe. Then no filter was installed.
Descriptor InstallObservingFilter(FilterOptions options);

}  // namespace faultline::shim
