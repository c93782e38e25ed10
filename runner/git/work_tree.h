// Writes a tree's files to disk.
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

// A new overlayfs layer: an empty folder that will be stacked on earlier layers. Those hold the
// checkout of another tree, so only the differences from that tree are written to the folder.
struct Layer {
  fs::path folder;
  // The layers of the earlier tree. No layers means the empty tree.
  runner::FolderStack beneath;
};

// The content to write in place of a Git LFS pointer.
struct LfsFile {
  // The file to copy. If it is empty, the content is unavailable, and a sparse file of zeros is
  // written.
  fs::path content;
  uint64_t size = 0;
};

// What WriteWorkTree must write.
struct WorkTreeSpec {
  Id tree;
  // The paths to write or remove.
  const Changes& changes;
  // The Git LFS files, by path. Other pointers are written unchanged.
  const std::map<std::string, LfsFile>& lfs_files;
  // Returns the modification time to give the file at a path.
  std::function<absl::Time(const std::string& path)> time_of;
  // WriteWorkTree returns InvalidArgument if it writes more bytes than this.
  uint64_t max_bytes;
};

// Writes the changed files into `layer`, with the tree's .gitattributes applied. A submodule
// becomes an empty folder, and a removed path becomes a whiteout (overlayfs's deletion marker).
// Returns the matching updates to git's index.
absl::StatusOr<IndexUpdates> WriteWorkTree(const Repository& repository, const WorkTreeSpec& spec,
                                           const Layer& layer, const std::stop_token& stop);

// Sets the time of the path itself, without following a symlink.
absl::Status SetModificationTime(const fs::path& path, absl::Time time);

}  // namespace faultline::git
