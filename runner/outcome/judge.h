// Judges a run in which test processes were started, by their reports.
#pragma once

#include <optional>
#include <span>

#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// Returns a result with its outcome and cases set, or with the reason why the tests did not run.
// `processes` must not be empty.
v1::RunResult JudgeByReports(const RunFacts& facts, std::span<const TestProcess> processes);

}  // namespace faultline::runner
