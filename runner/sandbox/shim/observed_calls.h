// The system calls that the shim (the sandbox's first process) observes, to record the programs and
// paths that a command uses, and the seccomp filter that reports them to the shim.
#pragma once

#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {

// Describes one observed system call.
struct ObservedCall {
  enum class Kind {
    kOpen,
    // The call is openat2, whose flags are in a struct.
    kOpenWithStruct,
    // Examines a path, following a symlink at its end unless the flags have AT_SYMLINK_NOFOLLOW.
    kStat,
    // Examines a path without following a symlink at its end.
    kLstat,
    // Renames or links a path, which also gives new names to everything beneath it.
    kRename,
    kList,
    kExec,
    kSigaction,
    kPtrace,
    // A process exits, or sends itself a fatal signal. These two are reported only on kernels where
    // the shim cannot read a process's exit status from its pidfd.
    kExit,
    kRaise,
  };
  static constexpr int kNone = -1;

  int number;
  Kind kind;
  // The positions of the folder descriptor, the path and the flags among the call's arguments.
  int folder = kNone;
  int path = kNone;
  int flags = kNone;
};

// Returns null if the call is not observed.
const ObservedCall* FindObservedCall(long number);

// Selects whether the filter reports the calls that use paths, and those that end a process. It
// reports kExec, kRename, kSigaction and kPtrace calls in any case.
struct FilterOptions {
  bool paths = false;
  bool exits = false;
};

// Installs the filter for the calling process and its descendants, and returns the descriptor from
// which its seccomp notifications are read. If this host cannot observe, installs nothing and
// returns an invalid descriptor.
Descriptor InstallObservingFilter(FilterOptions options);

}  // namespace faultline::shim
