// Copies the test cases that test tools reported into a RunResult.
#pragma once

#include <span>
#include <string>

#include "common/status.h"
#include "faultline/v1/run.pb.h"
#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// Returns a stable id for a case name, without pointer values or the tree's mount point. If several
// cases share the name, the first gets this id, and ListCases appends " #2", " #3" and so on for
// the others.
std::string CaseId(const std::string& name, const TreeView& tree);

// Gives each case an id, and fills the result's `failures` and `passed_cases`. Returns
// InvalidArgument, with the limit in its message, if they do not fit in a result.
absl::Status ListCases(const RunFacts& facts, std::span<const TestProcess> processes,
                       v1::RunResult& result);

}  // namespace faultline::runner
