#pragma once

#include <string>
#include <vector>

namespace faultline::cli {

// One line of CSV that is safe to open in a spreadsheet: text that would be read as a formula gets
// an apostrophe before it, and control characters are spelt out. Numbers stay numbers.
std::string CsvLine(const std::vector<std::string>& cells);

}  // namespace faultline::cli
