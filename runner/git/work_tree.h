// Putting a tree on disk.
#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "runner/git/trees.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::git {

// An empty folder that is to lie on others, and so turn their tree into a new one.
struct Layer {
  fs::path folder;
  // What these functions wrote for the earlier tree. Empty: that is the empty tree.
  runner::FolderStack beneath;
  const Changes& changes;
};

// Writes files byte for byte: no filter or line-end setting applies. A submodule is an empty
// folder, and what `tree` no longer has is a whiteout. Bad input if it takes more than `max_bytes`.
absl::Status WriteWorkTree(const Repository& repository, const Id& tree, const Layer& layer,
                           uint64_t max_bytes, const std::stop_token& stop);

// As the files `packed-refs` and `shallow` hold them.
struct KeptReferences {
  std::string tags;
  std::string shallow_edge;
};

absl::StatusOr<KeptReferences> ReferencesToKeep(const Repository& repository);

struct GitFolderSpec {
  // Empty: no commit yet.
  Id head;
  // What the index holds, so that edits to `head` show as staged.
  Id tree;

  // These two must be the same in all layers of a stack.
  KeptReferences references;
  // Where git will find the repository's object folders.
  std::vector<fs::path> alternates;
};

// Makes the layer's `.git`. It has none of the repository's settings, remotes, hooks or logs.
absl::Status WriteGitFolder(const Repository& repository, const GitFolderSpec& spec,
                            const Layer& layer);

// Lets the repository read the objects that edits made for a tree which these functions wrote.
absl::Status BorrowEdits(Repository& repository, const runner::FolderStack& work_tree);

}  // namespace faultline::git
