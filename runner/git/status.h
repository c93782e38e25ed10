// Lists the uncommitted changes of a work tree. Paths are relative to the work tree's root.
#pragma once

#include <map>
#include <string>

#include "runner/git/repository.h"

namespace faultline::git {

// Adds .gitignore rules, which last until the Repository is destroyed.
absl::Status Ignore(Repository& repository, const std::string& rules);

bool IsIgnored(const Repository& repository, const std::string& path);

// Whether git tracks a path.
enum class Tracked { kNo, kYes };

// Returns the paths at which the work tree may differ from `tree`. Omits ignored paths and paths
// outside a sparse checkout. A submodule differs only if its commit does.
absl::StatusOr<std::map<std::string, Tracked>> ListUncommitted(Repository& repository,
                                                               const Id& tree);

}  // namespace faultline::git
