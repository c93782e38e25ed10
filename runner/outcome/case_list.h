#pragma once

#include <span>
#include <string>

#include "common/status.h"
#include "faultline/v1/run.pb.h"
#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// The id of the first case with this name.
std::string CaseId(const std::string& name, const TreeView& tree);

// Gives each case its id, and fills the result's `failures` and `passed_cases`. An error, which
// states the limit, if they do not fit in a result.
absl::Status ListCases(const RunFacts& facts, std::span<const TestProcess> processes,
                       v1::RunResult& result);

}  // namespace faultline::runner
