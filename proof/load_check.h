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

// Repeats a task that passed, with a fatal edit to `files`, as the given step. If it loads none of
// them, the same is tried with `docs`. Nothing while waiting.
std::optional<LoadCheck> CheckLoaded(Planner& planner, const std::string& step, RunTaskRef passing,
                                     const std::vector<std::string>& files,
                                     const std::vector<std::string>& docs = {});

}  // namespace faultline::proof
