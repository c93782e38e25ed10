// Keeps a test that today's rules do not prove from judging a commit.
#pragma once

#include "proof/memory_test_run.h"
#include "proof/plan.h"

namespace faultline::proof {

// Decides the part of the spec's test of this index: what `judge` says of it, or UNPROVEN. A test
// that needs a new proof gets one first, in the steps "test-<id>/proof/...". An exported test has
// no memory that could have done so, and a stored one may still be waiting for its turn.
Decision JudgeIfProven(Planner& planner, const v1::Change& change, int index,
                       Decision (*judge)(MemoryTestRun&));

}  // namespace faultline::proof
