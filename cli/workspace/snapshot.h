// A folder as it is right now, in a form that any runner can rebuild.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::cli {

struct Snapshot {
  // The work tree around the folder, or the folder itself if no repository tracks it.
  fs::path root;
  // The commit that the work tree is on. Empty if there is none, and then `pack` has everything.
  std::string head;

  // Holds `root` with its uncommitted and untracked files, and without ignored ones.
  std::string commit;
  // A git pack of what `commit` has beyond `head`. Empty if they are the same.
  std::string pack;

  // Those of the needed files that it cannot hold, as they are in a submodule.
  std::set<fs::path> missing;
  std::vector<std::string> warnings;
};

// Changes nothing on disk. The needed files are taken byte for byte, even if git ignores them or
// converts their line ends. All paths are canonical. Bad input if the changes are too large.
absl::StatusOr<Snapshot> TakeSnapshot(const fs::path& folder, const std::set<fs::path>& needed);

}  // namespace faultline::cli
