// Finds the git-ignored files in the user's working copy that the `include_ignored` setting of
// faultline.toml asks to make visible to tests.
#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// Returns the ignored files and folders at or beneath `paths`, and skips missing ones. All paths
// are relative to the working copy.
absl::StatusOr<std::vector<fs::path>> FindIgnored(const fs::path& working_copy,
                                                  const std::vector<std::string>& paths);

// Returns whether the path is relative and has no `..` component.
bool StaysInside(const fs::path& path);

}  // namespace faultline::runner
