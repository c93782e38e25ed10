// For CTest and Meson, whose cases are whole programs. Their JUnit XML may say no more of a crash
// or a timeout than of a failed check.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"
#include "runner/trace/termination.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Adds a failure for ExplainProgramEnds to settle. `status` is CTest's word for how the program
// ended, or empty. `output` is what it printed.
void AddFailedProgram(Report& report, const std::string& name, std::string_view status,
                      const std::string& output);

// Adds the case, or the obstacle, for a test program that exited or was ended by a signal.
using ProgramReader =
    std::function<void(const Case& test, const Termination& termination, Report& report)>;

// Settles how each such program ended, from what the tool printed or else from the trace. A failure
// that neither explains becomes an obstacle. Also gives a crash the signal that its report lacks.
void ExplainProgramEnds(std::string_view tool_output, const Trace& trace,
                        const ProgramReader& read_program, Report& report);

}  // namespace faultline::runner
