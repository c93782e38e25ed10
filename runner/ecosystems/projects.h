#pragma once

#include <vector>
#include "common/files.h"
#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner {

// One for each kind of project that the files under `root` suggest, likeliest first.
std::vector<Suggestion> SuggestSettings(const fs::path& root);

}  // namespace faultline::runner
