// The connection to the runner, as used by the shim (the first process of every sandbox).
#pragma once

#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {

// Prints the failed action and exits unless `done` is true. The runner treats an exit without
// kFinished as a failure of the sandbox itself.
void Require(bool done, const char* action);

void Send(Event event, int attached_fd = -1);

Plan ReadPlan();

}  // namespace faultline::shim
