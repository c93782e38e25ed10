// Judges a run that produced no test report, by its exit code.
#pragma once

#include <optional>

#include "runner/outcome/output_classifier.h"
#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// If the command failed for a reason other than a test, such as a compiler error or a missing
// program, returns that reason. `trace` records the programs that the command ran.
std::optional<Obstacle> FindFailureOutsideTests(const RunFacts& facts, const Trace& trace);

// Judges the run by how its command ended. The user declares in `facts.fails_by` how the bug shows,
// and only the declared ending counts as a failure. With FAILS_BY_EXIT_CODE, exit code 0 is PASSED
// and another code is FAILED. With FAILS_BY_CRASH or FAILS_BY_TIMEOUT, exit code 0 is PASSED and a
// crash or a timeout, respectively, is FAILED. Anything else is DID_NOT_RUN. So is a failure
// outside the tests, and an exit code that contradicts the output which `classifier` has read.
v1::RunResult JudgeByExitCode(const RunFacts& facts, const Trace& trace,
                              const OutputClassifier& classifier);

}  // namespace faultline::runner
