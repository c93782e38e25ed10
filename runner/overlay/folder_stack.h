// Folders that lie on each other, read on the host as overlayfs shows them in a sandbox.
#pragma once

#include <sys/stat.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// Folders of one name merge, and anything else covers what the layers beneath have of its name. A
// whiteout does so without being seen. Paths are relative, and none leads out of the stack.
class FolderStack {
 public:
  // What the stack has at one path.
  class Item {
   public:
    bool exists() const { return !sources_.empty(); }
    bool is_folder() const { return type_ == fs::file_type::directory; }
    fs::file_type type() const { return type_; }

    // Where it is, if it exists. A folder has more in the layers beneath.
    const fs::path& on_host() const { return sources_.front(); }

    // These find nothing in what is no folder.
    Item Child(const fs::path& name) const;
    absl::StatusOr<std::set<std::string>> List() const;

   private:
    friend class FolderStack;

    fs::file_type type_ = fs::file_type::not_found;
    // The top one first.
    std::vector<fs::path> sources_;
  };

  FolderStack() = default;
  explicit FolderStack(fs::path folder) { Push(std::move(folder)); }

  void Push(fs::path layer) { layers_.push_back(std::move(layer)); }

  // The bottom one first.
  const std::vector<fs::path>& layers() const { return layers_; }

  Item Root() const;

  // Follows links, for as long as they are relative and stay inside.
  Item Find(const fs::path& path) const;

  // The same layers from one of their folders on.
  FolderStack Within(const fs::path& folder) const;

  // Whether this stack, laid on `folder`, would hide more of it than a merged copy would: a layer
  // that removes a path removes it from everything beneath.
  bool WhiteoutsHidePartOf(const fs::path& folder) const;

 private:
  std::vector<fs::path> layers_;
};

// Unimplemented where the kernel, before Linux 5.8, or the file system refuses to make one.
absl::Status MakeWhiteout(const fs::path& path);

bool IsWhiteout(const struct stat& status);

}  // namespace faultline::runner
