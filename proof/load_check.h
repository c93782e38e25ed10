// A test that stays green may be weak, or may never load the changed code at all.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof {

struct LoadCheck {
  enum class Finding { kLoaded, kNeverLoaded, kUnknown };

  Finding finding;
  // A sentence or two for the verdict's reason.
  std::string explanation;
};

// Repeats a task that passed, with a fatal edit to `files`, as the given step. Nothing while
// waiting. The finding adds to a reason and never changes a verdict.
std::optional<LoadCheck> CheckLoaded(Planner& planner, std::string step, v1::RunTask passing,
                                     const std::vector<std::string>& files);

}  // namespace faultline::proof
