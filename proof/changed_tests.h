#pragma once

#include "proof/plan.h"

namespace faultline::proof {

// Time travel for a job that names no command: proves each test case that the fix added or changed,
// with the project's command narrowed to it. The findings have one part for each.
Decision ProveChangedTests(Planner& planner, const v1::Fix& fix);

}  // namespace faultline::proof
