// The tree that runner/source writes and runner/execution mounts.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/files.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::runner {

// A tree on disk. Runs share it, so it must not be modified.
struct Checkout {
  // The git tree id, after all edits.
  std::string tree_id;

  // Distinguishes checkouts of one tree id on which a build could give different output, for
  // example because one lacks a submodule or its files' times are in another order.
  std::string variant;

  // Maps each submodule or Git LFS file whose content is unavailable to the reason. The checkout
  // has an empty folder or a placeholder file at that path.
  std::map<std::string, std::string> missing_content;
  // The paths of `missing_content` that another runner might be able to fetch. If a run may have
  // used such a path, this runner declines the task (hands it back for another runner) with the
  // path's error.
  std::map<std::string, absl::Status> declining_errors;

  // The files, with their modes, symlinks and submodules, and a `.git` without credentials.
  FolderStack files;

  // A git object folder that `.git` refers to by absolute path. For git to work in a sandbox, the
  // host's folder `outside` must be mounted there read-only, at the path `inside`.
  struct ObjectFolder {
    fs::path outside;
    fs::path inside;
  };
  std::vector<ObjectFolder> object_folders;

  // Keeps all the checkout's folders in the cache while a copy of this pointer exists.
  std::shared_ptr<const void> pin;
};

}  // namespace faultline::runner
