#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::javascript {

const Toolset& Tools();

// Its parts.
extern const Tool kJest, kMocha, kVitest, kPlaywright, kNodeTest, kCoverage, kScript;
Messages ToolMessages();
Narrowing CommandNarrowing();

}  // namespace faultline::runner::javascript
