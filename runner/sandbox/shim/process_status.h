// Reads the ids and the exit status of processes that are not this process's children.
#pragma once

#include <sys/types.h>

#include <optional>

#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {

// The ids of a thread's process and of that process's parent.
struct ProcessIds {
  pid_t process = 0;
  pid_t parent = 0;
};

// Returns zeros if the thread has exited.
ProcessIds IdsOf(pid_t thread);

// Returns a descriptor that becomes readable when the process exits.
Descriptor OpenPidfd(pid_t process);

// Returns whether a pidfd gives the exit status of a reaped process, as it does from Linux 6.15 on.
bool PidfdsKeepExitStatus();

// Returns the wait status of an exited process, or nullopt if it was reaped and the kernel did not
// keep the status.
std::optional<int> ExitStatusOf(pid_t process, const Descriptor& pidfd);

}  // namespace faultline::shim
