// JUnit XML, which has no specification. docs/reports.md says how each producer's is read.
#pragma once

#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// Adds one file's cases and obstacles to the report, and marks that as begun and finished. A file
// that cannot be read as JUnit XML is an obstacle.
//
// The XML alone does not always show a hook, a crash or a timeout. Follow this with
// FindHookFailures (hooks.h) and, for CTest and Meson, ExplainProgramEnds (program_ends.h).
void ReadJunit(std::string_view xml, Report& report);

// Whether the file is JUnit XML, or may be the remains of some.
bool LooksLikeJunit(std::string_view xml);

}  // namespace faultline::runner
