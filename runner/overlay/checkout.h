#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/files.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::runner {

// A tree on disk. It is shared between runs, so nothing may write to it.
struct Checkout {
  // The git tree id, after all edits.
  std::string tree_id;

  // With the tree id, tells apart checkouts on which a build could give different output.
  std::string variant;

  // The submodules and Git LFS files whose content cannot be had, and why, by path. An empty folder
  // or a file without that content stands in for each.
  std::map<std::string, std::string> missing_content;
  // Those of the gaps that another runner might not have, each with the error that declines a task.
  std::map<std::string, absl::Status> declining_errors;

  // The files, with their modes, links and submodules, and a `.git` without credentials.
  FolderStack files;

  // The git object folders that `.git` refers to by absolute path. For git to work in a sandbox,
  // each is mounted read-only at its `inside` path.
  struct ObjectFolder {
    fs::path outside;
    fs::path inside;
  };
  std::vector<ObjectFolder> object_folders;

  // Keeps all of these folders in the cache for as long as a copy of it lives.
  std::shared_ptr<const void> pin;
};

}  // namespace faultline::runner
