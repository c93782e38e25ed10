// Reads the diagnostics that follow a TAP test point (an "ok" or "not ok" line).
#pragma once

#include <string>
#include <string_view>

#include "runner/reports/reported_failure.h"
#include "runner/reports/tap_parser.h"

namespace faultline::runner {

// Returns the value of a top-level key in a test point's YAML block, or an empty string.
std::string YamlField(std::string_view yaml, std::string_view key);

// Extracts the failure from a "not ok" test point.
ReportedFailure FailureOfPoint(const TapPoint& point);

}  // namespace faultline::runner
