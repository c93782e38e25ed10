// Writes CSV.
#pragma once

#include <string>
#include <vector>

namespace faultline::cli {

// Returns one line of CSV that is safe to open in a spreadsheet. Text that would be read as a
// formula gets a leading apostrophe, and control characters are escaped. Numbers are unchanged.
std::string CsvLine(const std::vector<std::string>& cells);

}  // namespace faultline::cli
