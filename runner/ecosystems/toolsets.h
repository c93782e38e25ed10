#pragma once

#include <vector>

#include "runner/tools/toolset.h"

namespace faultline::runner {

// The toolset of each ecosystem that has one, in their order.
const std::vector<const Toolset*>& Toolsets();

}  // namespace faultline::runner
