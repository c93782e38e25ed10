// Putting a tree on disk.
#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

// Writes the tree into an empty folder, byte for byte: no filter or line-end setting applies. A
// submodule is an empty folder. Bad input if the files hold more than `max_bytes`.
absl::Status WriteWorkTree(const Repository& repository, const Id& tree, const fs::path& folder,
                           uint64_t max_bytes, const std::stop_token& stop);

struct GitFolderSpec {
  // Empty: no commit yet.
  Id head;
  // What the index holds, so that edits to `head` show as staged.
  Id tree;
  // Where git will find the repository's object folders.
  std::vector<fs::path> alternates;
};

// Makes the `.git` of such a folder. It has the repository's tags, and none of its settings,
// remotes, hooks or logs.
absl::Status WriteGitFolder(const Repository& repository, const GitFolderSpec& spec,
                            const fs::path& folder);

// Differs whenever WriteGitFolder would write other tags or another shallow edge.
absl::StatusOr<std::string> GitFolderFingerprint(const Repository& repository);

}  // namespace faultline::git
