// Amends a commit with an edited tree, so that git in the sandbox shows no uncommitted changes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::git {

// The message of the commit in which Faultline records a user's uncommitted changes. FindEditSteps
// recognises stored commits by this message, so it must not change.
inline constexpr std::string_view kSnapshotMessage = "Uncommitted changes, as Faultline found them";

// The result of Amend.
struct AmendedHead {
  Id commit;
  // The tree of the commit before it was amended.
  Id unedited_tree = kEmptyTree;
  // For each tag that pointed to the original commit, directly or through annotated tag objects:
  // the tag's name, and the id that it must now point to. That id is the amended commit, or a copy
  // of the tag object.
  std::map<std::string, Id> moved_tags;
  // The new commit and tag objects. This list is empty if the commit already had the tree.
  std::vector<Id> new_objects;
};

// Returns a copy of the commit with another tree, and the same parents, author, committer, times
// and message. If `commit` is empty, creates a root commit. `tags` maps the repository's tag names
// to the ids that they point to. The same arguments give the same ids.
absl::StatusOr<AmendedHead> Amend(Repository& repository, const Id& commit, const Id& tree,
                                  const std::map<std::string, Id>& tags);

}  // namespace faultline::git
