// What the kernel says of a process that is not the shim's child.
#pragma once

#include <sys/types.h>

#include <optional>

#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {

struct ProcessIds {
  pid_t process = 0;
  pid_t parent = 0;
};

// All zero if the thread has gone.
ProcessIds IdsOf(pid_t thread);

// Readable once the process has ended.
Descriptor OpenPidfd(pid_t process);

// Whether a pidfd gives the exit status of a process that its parent has reaped. Since Linux 6.15.
bool PidfdsKeepExitStatus();

// The wait status of an ended process. Nothing if it was reaped and the kernel did not keep it.
std::optional<int> ExitStatusOf(pid_t process, const Descriptor& pidfd);

}  // namespace faultline::shim
