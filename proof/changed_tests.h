// Time travel for a job that names no command.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Proves each test case that the fix added or changed, with the project's command narrowed to that
// case. Adds one part to the findings for each case.
Decision ProveChangedTests(Planner& planner, const v1::Fix& fix);

}  // namespace faultline::proof
