// Finds the blocks around a line of source without parsing it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// Returns the 1-based `line`, followed by each line that opens a block around it, judging by
// indentation. Skips blank lines and lines that `is_ignored` accepts. The views point into
// `source`.
std::vector<std::string_view> EnclosingLines(const std::vector<std::string>& source, int line,
                                             bool (*is_ignored)(std::string_view) = nullptr);

}  // namespace faultline::runner
