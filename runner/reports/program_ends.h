// For CTest and Meson, whose cases are whole programs. Their JUnit XML may say no more of a crash
// or a timeout than of a failed check.
#pragma once

#include <string>
#include <string_view>

#include "runner/sandbox/trace.h"
#include "runner/tools/report.h"

namespace faultline::runner {

// `status` is CTest's word for how the program ended, or empty. `output` is what it printed.
void AddFailedProgram(Report& report, const std::string& name, std::string_view status,
                      const std::string& output);

// Settles how each such program ended, from what the tool printed or else from the trace. A failure
// that neither explains becomes an obstacle. Also gives a crash the signal that its report lacks.
void ExplainProgramEnds(std::string_view tool_output, const Trace& trace, Report& report);

}  // namespace faultline::runner
