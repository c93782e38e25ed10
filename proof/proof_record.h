// Builds the record that is stored for a test which failed before its fix and passed on it.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Adds a proven test to Job.proofs, which the coordinator stores when the job ends. `wanted` is the
// fix as the job's spec gives it, and `fix` is a runner's description of it. `red` is one of the
// test's runs before the fix, with only the failures that show the bug. Returns false while waiting
// for a runner to upload copies of the test's files.
bool RecordProof(Planner& planner, const v1::Fix& fix, const v1::FixSpec& wanted,
                 const v1::TestCommand& command, const v1::RunResult& red);

}  // namespace faultline::proof
