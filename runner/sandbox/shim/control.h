// The shim's side of its connection to the runner.
#pragma once

#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {

// Prints the failed action and exits unless `done` is true. The runner treats an exit without
// kFinished as a fault of the sandbox.
void Require(bool done, const char* action);

void Send(Event event, int attached_fd = -1);

Plan ReadPlan();

}  // namespace faultline::shim
