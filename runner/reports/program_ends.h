// Determines how the test programs of CTest and Meson ended. Each of their cases is a whole
// program, and their JUnit XML may report a crash or a timeout in the same way as a failed check.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"
#include "runner/trace/termination.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Adds a provisional failure, which ExplainProgramEnds later classifies. `status` is CTest's
// description of how the program ended, or empty. `output` is what the program printed.
void AddFailedProgram(Report& report, const std::string& name, std::string_view status,
                      const std::string& output);

// A function that adds to `report` the result of a test program that exited or was ended by a
// signal: either a case, or an obstacle (a reason why a test did not run).
using ProgramReader =
    std::function<void(const Case& test, const Termination& termination, Report& report)>;

// Finds out whether the program of each provisional failure exited, crashed or timed out, from the
// tool's output or else from the trace of the run's processes. A failure that neither explains
// becomes an obstacle. Also fills in the signal of a crash that lacks one.
void ExplainProgramEnds(std::string_view tool_output, const Trace& trace,
                        const ProgramReader& read_program, Report& report);

}  // namespace faultline::runner
