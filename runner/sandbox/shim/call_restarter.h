// Keeps observed calls from failing with EINTR.
//
// Until the shim has received a notification, a signal interrupts the wait for it. If the signal's
// handler lacks SA_RESTART, a call such as stat then fails with EINTR, which no program expects.
// So the shim traces the processes that install such a handler, and at each signal has the kernel
// restart the call. It lets go when they execute a program, or when a debugger wants them.
#pragma once

#include <sys/types.h>

#include <set>

#include "runner/sandbox/shim/caller.h"

namespace faultline::shim {

class CallRestarter {
 public:
  // For a caller in sigaction.
  void HandleSigaction(Caller& caller);

  // Starts to let go of the thread. False if the shim does not trace it.
  bool Release(pid_t thread);

  // Takes a status from waitpid, and resumes the thread if it is stopped. Returns whether the shim
  // has let go of a thread that was released, or that thread has ended.
  bool Handle(pid_t thread, int wait_status);

 private:
  std::set<pid_t> released_;
};

// The error with which a caller that is about to be stopped makes its call again afterwards.
inline constexpr int kRestartAlways = 513;

}  // namespace faultline::shim
