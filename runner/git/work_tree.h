// Putting a tree's files on disk.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stop_token>
#include <string>

#include "absl/time/time.h"
#include "runner/git/index.h"
#include "runner/git/trees.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::git {

// An empty folder that is to lie on others, and so turn their tree into a new one.
struct Layer {
  fs::path folder;
  // What was written for the earlier tree. Empty: that is the empty tree.
  runner::FolderStack beneath;
};

// What is written in place of a Git LFS pointer.
struct LfsFile {
  // Empty if the content cannot be had. The file is then all zeros, and takes no room.
  fs::path content;
  uint64_t size = 0;
};

struct WorkTreeSpec {
  Id tree;
  // The paths to write or remove.
  const Changes& changes;
  // By path. Other pointers are written as they are.
  const std::map<std::string, LfsFile>& lfs_files;
  // The modification time of the file at a path.
  std::function<absl::Time(const std::string& path)> time_of;
  // Beyond this, it is bad input.
  uint64_t max_bytes;
};

// Writes files as the tree's attributes ask. A submodule is an empty folder, and what the tree no
// longer has is a whiteout. Returns what that changes in the index.
absl::StatusOr<IndexUpdates> WriteWorkTree(const Repository& repository, const WorkTreeSpec& spec,
                                           const Layer& layer, const std::stop_token& stop);

// Follows no link.
absl::Status SetModificationTime(const fs::path& path, absl::Time time);

}  // namespace faultline::git
