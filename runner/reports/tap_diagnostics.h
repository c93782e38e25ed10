#pragma once

#include <string>
#include <string_view>

#include "runner/reports/reported_failure.h"
#include "runner/reports/tap_parser.h"

namespace faultline::runner {

// The value of a top-level key in a point's YAML block. Empty if there is none.
std::string YamlField(std::string_view yaml, std::string_view key);

// For a point that is not ok.
ReportedFailure FailureOfPoint(const TapPoint& point);

}  // namespace faultline::runner
