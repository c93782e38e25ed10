// The outcome of a run that gave no evidence of a test.
#pragma once

#include <optional>

#include "runner/outcome/output_classifier.h"
#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// What made the command fail that was no test, such as a compiler or a missing program.
std::optional<Obstacle> FindFailureOutsideTests(const RunFacts& facts, const Trace& trace);

// It did not run, unless `facts.fails_by` declares how it ended to be the bug.
v1::RunResult JudgeByExitCode(const RunFacts& facts, const Trace& trace,
                              const OutputClassifier& classifier);

}  // namespace faultline::runner
