// The connection to the runner, as used by the shim (the first process of every sandbox).
#pragma once

#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {

// Unless `done` is true, prints "cannot ACTION" with errno's message, and exits. If the shim exits
// without having sent a kFinished event, the runner treats that as a failure of the sandbox itself.
void Require(bool done, const char* action);

void Send(Event event, int attached_fd = -1);

// Reads the plan that the runner passed to the shim: the commands to run, and their limits.
Plan ReadPlan();

}  // namespace faultline::shim
