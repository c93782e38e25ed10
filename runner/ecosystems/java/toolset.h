#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::java {

const Toolset& Tools();

// Its parts.
extern const Tool kVirtualMachine;
Messages ToolMessages();

}  // namespace faultline::runner::java
