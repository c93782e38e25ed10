#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::java {

const Toolset& Tools();

// Its parts.
extern const Tool kVirtualMachine;
MessagePatterns MakeMessagePatterns();

}  // namespace faultline::runner::java
