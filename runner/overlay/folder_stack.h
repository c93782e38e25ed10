// Reads a stack of overlay layers on the host, as overlayfs would merge them in a sandbox.
#pragma once

#include <sys/stat.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// A merged view of layers. Folders with the same name merge, and any other entry hides that name in
// the layers beneath. A whiteout (a deletion marker) hides the name and is not visible itself.
// Paths are relative, and cannot lead out of the stack.
class FolderStack {
 public:
  // The merged entry at one path, which may not exist.
  class Item {
   public:
    bool exists() const { return !sources_.empty(); }
    bool is_folder() const { return type_ == fs::file_type::directory; }
    fs::file_type type() const { return type_; }

    // Returns the item's path in its topmost layer. The item must exist. A folder may have more
    // entries in lower layers.
    const fs::path& on_host() const { return sources_.front(); }

    // Child and List find nothing unless the item is a folder.
    Item Child(const fs::path& name) const;
    absl::StatusOr<std::set<std::string>> List() const;

   private:
    friend class FolderStack;

    fs::file_type type_ = fs::file_type::not_found;
    // The item's path in each layer that contributes to it, top first.
    std::vector<fs::path> sources_;
  };

  FolderStack() = default;
  explicit FolderStack(fs::path folder) { Push(std::move(folder)); }

  void Push(fs::path layer) { layers_.push_back(std::move(layer)); }

  // Returns the layers, bottom first.
  const std::vector<fs::path>& layers() const { return layers_; }

  Item Root() const;

  // Returns the item at a path. Follows symlinks that are relative and stay inside the stack.
  Item Find(const fs::path& path) const;

  // Returns the stack whose root is a folder of this stack.
  FolderStack Within(const fs::path& folder) const;

  // Returns whether mounting this stack's layers on top of `folder` would hide a path of `folder`
  // that mounting one merged copy of the layers would leave visible. For example, if one layer adds
  // a file and a higher layer deletes it, the whiteout also hides a file of that name in `folder`.
  bool WhiteoutsHidePartOf(const fs::path& folder) const;

 private:
  std::vector<fs::path> layers_;
};

// Creates an overlayfs whiteout. Returns Unimplemented if the file system, or a kernel before Linux
// 5.8, refuses.
absl::Status MakeWhiteout(const fs::path& path);

bool IsWhiteout(const struct stat& status);

}  // namespace faultline::runner
