// Proves that a test command fails before a fix and passes on it ("time travel").
#pragma once

#include <string_view>

#include "proof/plan.h"

namespace faultline::proof {

// Proves one command with three runs before the fix and three on it. Requests the runs from
// `planner`, under the names "<prefix>before/1" and so on, and returns kWaiting until their results
// have arrived.
Decision ProveCommand(Planner& planner, const v1::Fix& fix, const v1::JobSpec& spec,
                      std::string_view prefix);

}  // namespace faultline::proof
