// Starting the process of one step.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {

struct StepProcess {
  pid_t pid = 0;
  // Valid if the step is observed. Its exec then waits until the listener is served.
  Descriptor listener;
  // For AwaitStartFailure.
  Descriptor channel;
};

// Observes the step if asked to and if the host can.
StepProcess StartStep(const Plan& plan, const Step& step, bool observe);

// Waits until the process has executed its program, or returns why it could not. The event lacks
// its step.
std::optional<Event> AwaitStartFailure(const StepProcess& process);

// This process's descriptors beyond standard error.
std::vector<int> OpenDescriptors();

}  // namespace faultline::shim
