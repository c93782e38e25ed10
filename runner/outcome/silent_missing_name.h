// Detects a test that used an undefined variable or function, and so failed a check instead of
// raising an error.
#pragma once

#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// Records in `symptom` an undefined name that the test used before it failed, in languages where
// using one raises no error. `tree` is the source tree as the failing process saw it. `case_name`
// is empty if the command failed as a whole.
void DetectSilentMissingName(const RunFacts& facts, const TreeView& tree,
                             std::string_view case_name, const Problem& problem,
                             v1::Symptom& symptom);

}  // namespace faultline::runner
