// Seeded chance: checking a property, and the disorder that a plan has to put up with.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

// Checks a RapidCheck property, with the same cases each time unless RC_PARAMS is set.
void CheckProperty(const std::function<void()>& property);

// A number below `bound`. Call it only inside a property; it shrinks towards 0.
int AnyBelow(int bound);

// A number below `bound` that follows from the seed and the step alone. A step that is tried again
// gets the same as its first try.
int Roll(int seed, std::string_view step, int bound);

// The world, with some of its answers lost or mangled.
Responder WithAnyFaults(Responder world);

// Plays the plan while results arrive in any order and the slots change at any time. The property
// fails if the plan stalls, does not end, or uses one step's name for two tasks.
PlanRun PlayInAnyOrder(const v1::JobSpec& spec, const Responder& world);

// All that the job concluded, for comparing.
std::string Summary(const PlanRun& plan_run);

}  // namespace faultline::testing
