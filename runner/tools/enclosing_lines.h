#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// The line, counted from 1, and then each that opens a block around it, going by indentation. Blank
// lines and those that `is_ignored` accepts are left out. The views point into `source`.
std::vector<std::string_view> EnclosingLines(const std::vector<std::string>& source, int line,
                                             bool (*is_ignored)(std::string_view) = nullptr);

}  // namespace faultline::runner
