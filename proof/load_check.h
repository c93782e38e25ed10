// Checks whether a passing test loads the changed code at all, with a "fatal edit" that makes that
// code impossible to load.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof {

struct LoadCheck {
  enum class Finding { kLoaded, kNeverLoaded, kUnknown };

  Finding finding;
  // One or two sentences for the verdict's reason.
  std::string explanation;
};

// Repeats a task that passed, with a fatal edit to `files`, under the name `step`. If the test
// loads none of `files`, tries the same with `docs`. Returns nullopt while waiting.
std::optional<LoadCheck> CheckLoaded(Planner& planner, const std::string& step, RunTaskRef passing,
                                     const std::vector<std::string>& files,
                                     const std::vector<std::string>& docs = {});

}  // namespace faultline::proof
