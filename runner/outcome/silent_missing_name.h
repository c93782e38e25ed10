#pragma once

#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// Looks for a name that the test used in vain on its way to the problem, without an error that says
// so, and puts it in the symptom. `tree` is the view of the process that had the problem, and
// `case_name` is empty where the command failed as a whole.
void DetectSilentMissingName(const RunFacts& facts, const TreeView& tree,
                             std::string_view case_name, const Problem& problem,
                             v1::Symptom& symptom);

}  // namespace faultline::runner
