// Captures a folder's current content in a form that any runner can rebuild.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::cli {

struct Snapshot {
  // The work tree that contains the folder, or the folder itself if no repository tracks it.
  fs::path root;
  // The work tree's HEAD commit. Empty if there is none, in which case `pack` holds all files.
  std::string head;

  // A commit with the content of `root`, including uncommitted and untracked files but not ignored
  // ones.
  std::string commit;
  // A git pack of the objects in `commit` that `head` lacks. Empty if they are the same commit.
  std::string pack;

  // The files that TakeSnapshot was told are `needed`, but that `commit` lacks because they are in
  // a submodule.
  std::set<fs::path> missing;
  std::vector<std::string> warnings;
};

// Captures `folder`, and changes nothing on disk. The `needed` files are captured byte for byte,
// even if git ignores them or converts their line endings. All paths must be canonical. Returns
// InvalidArgument if the uncommitted changes are too large.
absl::StatusOr<Snapshot> TakeSnapshot(const fs::path& folder, const std::set<fs::path>& needed);

}  // namespace faultline::cli
