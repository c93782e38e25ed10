// The toolsets of all languages. A toolset runs one language's test tools and reads their results.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/toolset.h"

namespace faultline::runner {

// Returns the toolset of each language that has one, in priority order.
const std::vector<const Toolset*>& Toolsets();

// Returns the names that a source file defines without spelling them as identifiers. Asks each
// language's Toolset::find_implicit_names in turn.
std::vector<std::string> FindImplicitNames(const fs::path& path, std::string_view content);

}  // namespace faultline::runner
