// Judges a run that produced no test report, by its exit code.
#pragma once

#include <optional>

#include "runner/outcome/output_classifier.h"
#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Returns the cause of the command's failure if it was not a test, such as a compiler error or a
// missing program.
std::optional<Obstacle> FindFailureOutsideTests(const RunFacts& facts, const Trace& trace);

// Returns DID_NOT_RUN unless `facts.fails_by` declares that this kind of ending is the bug.
v1::RunResult JudgeByExitCode(const RunFacts& facts, const Trace& trace,
                              const OutputClassifier& classifier);

}  // namespace faultline::runner
