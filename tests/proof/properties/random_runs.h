// Helpers for property tests, which run plans with seeded random faults and result orders.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

// Checks a RapidCheck property, with the same cases each time unless RC_PARAMS is set.
void CheckProperty(const std::function<void()>& property);

// Returns a random number below `bound`, which shrinks towards 0. Call it only inside a property.
int AnyBelow(int bound);

// Returns a number below `bound` that depends only on the seed and the step. A retried step gets
// the same number as its first try.
int SeededNumber(int seed, std::string_view step, int bound);

// Returns the responder with some of its answers lost or malformed.
Responder WithAnyFaults(Responder responder);

// Runs the plan with results in random order and a changing number of slots. The property fails if
// the plan stalls, does not end, or uses one step name for two tasks.
PlanRun RunPlanInAnyOrder(const v1::JobSpec& spec, const Responder& responder);

// Returns the job's state, verdict, reason and findings as text, for comparison.
std::string Summary(const PlanRun& plan_run);

}  // namespace faultline::testing
