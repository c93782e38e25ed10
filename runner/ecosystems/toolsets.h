// The toolsets of all languages. A toolset runs one language's test tools and reads their results.
#pragma once

#include <vector>

#include "runner/tools/toolset.h"

namespace faultline::runner {

// Returns the toolset of each language that has one, in priority order.
const std::vector<const Toolset*>& Toolsets();

}  // namespace faultline::runner
