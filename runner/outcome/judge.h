// The outcome of a run in which tests are known to have been started.
#pragma once

#include <optional>
#include <span>

#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// There must be at least one process. Sets the result's outcome, cause, obstacle and cases.
v1::RunResult JudgeByReports(const RunFacts& facts, std::span<const TestProcess> processes);

}  // namespace faultline::runner
