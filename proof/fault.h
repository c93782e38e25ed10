// Judges whether a test notices an injected fault. Both fault jobs and gate jobs (which judge a
// pull request's own tests) use this.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Judges three runs of a test: a normal one, one with the fault turned on, and a normal one again.
// Returns PASSED if only `faulty` failed, all of its failures are assertions, and each failing case
// passed in both normal runs. Returns WEAK if all three runs passed, and otherwise FAILED.
Conclusion JudgeFault(const v1::RunResult& before, const v1::RunResult& faulty,
                      const v1::RunResult& after);

}  // namespace faultline::proof
