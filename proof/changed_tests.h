// Proves a fix's tests (they must fail before it and pass on it) when the job names no command.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Proves each test case that the fix added or changed, with the project's command narrowed to that
// case. Adds a verdict to Job.parts for each case.
Decision ProveChangedTests(Planner& planner, const v1::Fix& fix);

}  // namespace faultline::proof
