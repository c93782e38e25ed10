// Judges whether a test notices an injected fault. Fault jobs and gate jobs both use this.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Returns PASSED, WEAK or FAILED for a run with a fault turned on between two normal runs.
Conclusion JudgeFault(const v1::RunResult& before, const v1::RunResult& faulty,
                      const v1::RunResult& after);

}  // namespace faultline::proof
