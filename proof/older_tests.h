// Keeps a stored test from judging a commit if only an older version of Faultline's proof rules
// accepts it.
#pragma once

#include "proof/memory_test_run.h"
#include "proof/plan.h"

namespace faultline::proof {

// Returns the decision of `judge` on the spec's test at `index`, or UNPROVEN. A test that needs a
// new proof is proven first, in the plan steps "test-<id>/proof/...". That happens if the test
// comes from a file that `faultline memory export` wrote, or if the coordinator has not proven it
// again yet.
Decision JudgeIfProven(Planner& planner, const v1::Change& change, int index,
                       Decision (*judge)(MemoryTestRun&));

}  // namespace faultline::proof
