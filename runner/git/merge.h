// Merging two commits in memory. No merge driver has a say: `merge=union` would hide real
// conflicts.
#pragma once

#include <string>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

struct MergeResult {
  // Empty if there are conflicts.
  Id tree;
  // Sorted.
  std::vector<std::string> conflicts;
};

// Follows renames. Bad input if the two share no history, or a shallow clone does not show it.
absl::StatusOr<MergeResult> Merge(Repository& repository, const Commit& ours, const Commit& theirs);

}  // namespace faultline::git
