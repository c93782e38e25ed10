// What a work tree holds beyond its commit. Paths are from the work tree's root.
#pragma once

#include <map>
#include <string>

#include "runner/git/repository.h"

namespace faultline::git {

// Adds lines of a .gitignore, for as long as this Repository lives.
absl::Status Ignore(Repository& repository, const std::string& rules);

bool IsIgnored(const Repository& repository, const std::string& path);

enum class Tracked { kNo, kYes };

// The paths at which the work tree may differ from the tree, but for ignored ones and those that a
// sparse checkout leaves out. Of a submodule, only the commit counts.
absl::StatusOr<std::map<std::string, Tracked>> ListUncommitted(Repository& repository,
                                                               const Id& tree);

}  // namespace faultline::git
