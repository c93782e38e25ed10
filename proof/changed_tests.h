// Proves a fix's tests (they must fail before it and pass on it) when the job names no command.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Tries to prove each test case that the fix added or changed, with the project's test command
// narrowed to run only that case. Adds a verdict to Job.parts for each case.
Decision ProveChangedTests(Planner& planner, const v1::Fix& fix);

}  // namespace faultline::proof
