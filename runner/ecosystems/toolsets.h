// The toolsets of all languages. A toolset runs one language's test tools and reads their results.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/toolset.h"

namespace faultline::runner {

// Returns the toolset of each language that has one, in priority order.
const std::vector<const Toolset*>& Toolsets();

// Returns what Toolset::find_implicit_names finds in the file, for any language.
std::vector<std::string> FindImplicitNames(const fs::path& path, std::string_view content);

}  // namespace faultline::runner
