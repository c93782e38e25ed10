// Starts the process of one sandbox command (a step).
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {

// The process of a step that has been forked.
struct StepProcess {
  pid_t pid = 0;
  // The seccomp listener, which is valid if the step is observed (its system calls are recorded).
  // The step's exec then blocks until the caller answers the listener's notification.
  Descriptor listener;
  // The socket that AwaitStartFailure reads.
  Descriptor channel;
};

// Forks the step's process. The step is observed if `observe` is true and the host supports it.
StepProcess StartStep(const Plan& plan, const Step& step, bool observe);

// Waits until the process has executed its program. If it could not, returns an event that says
// why. The caller must fill in the event's `step`.
std::optional<Event> AwaitStartFailure(const StepProcess& process);

// Returns this process's open descriptors, except the three standard ones.
std::vector<int> OpenDescriptors();

}  // namespace faultline::shim
