// The toolsets of all ecosystems.
#pragma once

#include <vector>

#include "runner/tools/toolset.h"

namespace faultline::runner {

// Returns the toolset of each ecosystem that has one, in priority order.
const std::vector<const Toolset*>& Toolsets();

}  // namespace faultline::runner
