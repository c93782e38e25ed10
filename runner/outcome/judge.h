// Decides whether a run passed or failed, from the reports of its test processes (the test tools,
// scripts and programs that it started).
#pragma once

#include <optional>
#include <span>

#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// Returns a result with its outcome and cases set, or with the reason why the tests did not run.
// `processes` must not be empty.
v1::RunResult JudgeByReports(const RunFacts& facts, std::span<const TestProcess> processes);

}  // namespace faultline::runner
