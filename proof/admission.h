#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// If the job has an admission, puts a proven test among its proofs, for the memory to take when the
// job ends. `red` is one of its runs before the fix. Returns false while waiting.
bool Nominate(Planner& planner, const v1::Fix& fix, const v1::FixSpec& wanted,
              const v1::TestCommand& command, const v1::RunResult& red);

}  // namespace faultline::proof
