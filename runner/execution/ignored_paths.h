// The ignored paths that a project asks for, from the user's working copy. Paths are relative to
// it.
#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// The ignored files and folders at or beneath these paths. One that is missing is passed over.
absl::StatusOr<std::vector<fs::path>> FindIgnored(const fs::path& working_copy,
                                                  const std::vector<std::string>& paths);

// Whether the path is relative and has no `..` in it.
bool StaysInside(const fs::path& path);

}  // namespace faultline::runner
