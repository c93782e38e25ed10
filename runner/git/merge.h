// Merges two commits in memory. Merge drivers are ignored, since `merge=union` would hide real
// conflicts.
#pragma once

#include <string>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

// The tree of a merge, or its conflicts.
struct MergeResult {
  // The merged tree. It is empty if there are conflicts.
  Id tree;
  // The conflicting paths, sorted.
  std::vector<std::string> conflicts;
};

// Merges with rename detection. Returns InvalidArgument if the commits have no common ancestor, or
// a shallow clone lacks it.
absl::StatusOr<MergeResult> Merge(Repository& repository, const Commit& ours, const Commit& theirs);

}  // namespace faultline::git
