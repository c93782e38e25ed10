// The shim's side of its connection to the runner.
#pragma once

#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {

// Unless `done`, says what failed and exits. An exit without kFinished tells the runner that the
// sandbox is at fault.
void Require(bool done, const char* action);

void Send(Event event, int attached_fd = -1);

Plan ReadPlan();

}  // namespace faultline::shim
