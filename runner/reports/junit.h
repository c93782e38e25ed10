// Reads JUnit XML. The format has no specification, so each producer's dialect is handled.
#pragma once

#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// Adds one file's cases and obstacles (reasons why a test did not run) to the report. Also records
// in the report that the test tool began and finished its run. Adds an obstacle if the file is not
// valid JUnit XML.
//
// The XML alone does not always show a hook failure, a crash or a timeout. Call FindHookFailures
// (hooks.h) afterwards and, for CTest and Meson, ExplainProgramEnds (program_ends.h).
void ReadJunit(std::string_view xml, Report& report);

// Returns true if the text is JUnit XML, or may be a truncated JUnit XML file.
bool LooksLikeJunit(std::string_view xml);

}  // namespace faultline::runner
