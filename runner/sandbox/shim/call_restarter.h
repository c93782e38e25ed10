// Keeps the system calls that the sandbox records from failing with EINTR.
//
// To record a call, seccomp blocks the calling thread and notifies the shim, the sandbox's first
// process. Until the shim has read that notification, a signal can interrupt the call. If the
// signal's handler lacks SA_RESTART, a call such as stat then fails with EINTR, which no program
// expects. So the shim ptraces each process that installs such a handler, and makes the kernel
// restart the call at each signal. The shim detaches when the process executes a program, or when a
// debugger attaches.
#pragma once

#include <sys/types.h>

#include <set>

#include "runner/sandbox/shim/caller.h"

namespace faultline::shim {

// Tracks the threads that the shim ptraces, and restarts their interrupted calls.
class CallRestarter {
 public:
  // Starts tracing the caller of sigaction if it installs a handler without SA_RESTART.
  void HandleSigaction(Caller& caller);

  // Begins to detach from the thread. Returns false if the shim does not trace it.
  bool Release(pid_t thread);

  // Handles a status from waitpid, and resumes the thread if it is stopped. Returns true if Release
  // was called for the thread, and it has now been detached or has exited.
  bool Handle(pid_t thread, int wait_status);

 private:
  std::set<pid_t> released_;
};

// The kernel's ERESTARTNOINTR. A call that returns it is restarted after the thread's next stop.
inline constexpr int kRestartAlways = 513;

}  // namespace faultline::shim
