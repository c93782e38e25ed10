// Detects the kind of a project, for `faultline init`.
#pragma once

#include <vector>
#include "common/files.h"
#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner {

// Returns a suggestion for each kind of project that is detected under `root`, most likely first.
std::vector<Suggestion> SuggestSettings(const fs::path& root);

}  // namespace faultline::runner
