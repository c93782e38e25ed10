// Making an edited tree look committed.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::git {

// Of a commit that Faultline makes of a working tree.
inline constexpr std::string_view kSnapshotMessage = "Uncommitted changes, as Faultline found them";

struct AmendedHead {
  Id commit;
  // The tree of the commit before it was amended.
  Id unedited_tree = kEmptyTree;
  // The new targets of the tags that led to that commit, by name.
  std::map<std::string, Id> moved_tags;
  // The commit and the tag objects that were made. Empty if the commit had the tree already.
  std::vector<Id> new_objects;
};

// Gives the commit another tree, and keeps its parents, people, times and message. With no commit,
// makes a first one. The same arguments give the same ids.
absl::StatusOr<AmendedHead> Amend(Repository& repository, const Id& commit, const Id& tree,
                                  const std::map<std::string, Id>& tags);

}  // namespace faultline::git
