#pragma once

#include <string>

#include "runner/tools/report.h"

namespace faultline::testing {

// The obstacles and then the cases, such as "CRASH 11 [a]; passed [b]; assertion Type [c]".
std::string Summarize(const runner::Report& report);

}  // namespace faultline::testing
