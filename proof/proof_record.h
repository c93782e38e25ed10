// Builds the record that is stored for a test which failed before its fix and passed on it.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Adds a proven test to Job.proofs, which the coordinator stores when the job ends. `red` is one of
// the test's runs before the fix, with only the failures that show the bug. Returns false while
// waiting.
bool RecordProof(Planner& planner, const v1::Fix& fix, const v1::FixSpec& wanted,
                 const v1::TestCommand& command, const v1::RunResult& red);

}  // namespace faultline::proof
