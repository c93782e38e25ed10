// Formats a report as one line, for comparison in tests.
#pragma once

#include <string>

#include "runner/tools/report.h"

namespace faultline::testing {

// Lists the obstacles and then the cases, as in "CRASH 11 [a]; passed [b]; assertion Type [c]".
std::string Summarize(const runner::Report& report);

}  // namespace faultline::testing
