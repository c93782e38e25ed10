// Keeps a test that the current rules do not prove from judging a commit.
#pragma once

#include "proof/memory_test_run.h"
#include "proof/plan.h"

namespace faultline::proof {

// Returns the decision of `judge` on the spec's test at `index`, or UNPROVEN. A test that needs a
// new proof is proven first, in the steps "test-<id>/proof/...". That happens if the test comes
// from an exported memory, or if the coordinator has not proven it again yet.
Decision JudgeIfProven(Planner& planner, const v1::Change& change, int index,
                       Decision (*judge)(MemoryTestRun&));

}  // namespace faultline::proof
