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

// Asks the planner to run `passing`, a task in which the test passed, again with a fatal edit to
// `files`. `step` names that run. If the test still passes, it loads none of the files. In that
// case the check is repeated with `docs`, changed files that are not source but that the test may
// read. Returns nullopt until the runs have finished.
std::optional<LoadCheck> CheckLoaded(Planner& planner, const std::string& step, RunTaskRef passing,
                                     const std::vector<std::string>& files,
                                     const std::vector<std::string>& docs = {});

}  // namespace faultline::proof
