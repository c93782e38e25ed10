#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Puts a proven test among the job's proofs, for the memory to take when the job ends. `red` is one
// of its runs before the fix, with only the failures that show the bug. Returns false while
// waiting.
bool RecordProof(Planner& planner, const v1::Fix& fix, const v1::FixSpec& wanted,
                 const v1::TestCommand& command, const v1::RunResult& red);

}  // namespace faultline::proof
