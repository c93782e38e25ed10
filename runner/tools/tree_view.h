#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::runner {

// A line of one of the project's files.
struct SourceLocation {
  // The path relative to the tree's root.
  fs::path path;
  // The 1-based line, or zero if only the file is known.
  int line = 0;
};

// The source tree under test, as a command sees it from its working directory. Paths are
// interpreted as that command would interpret them. Nothing outside the tree is ever read, even
// through a symlink.
class TreeView {
 public:
  // Creates a view whose working directory is the tree's root. `tree` holds the files on the host,
  // and `tree_inside` is the path at which the sandbox mounts them.
  TreeView(FolderStack tree, const fs::path& tree_inside);

  // The tree's root and the working directory, as paths inside the sandbox.
  const fs::path& root_inside() const { return root_inside_; }
  const fs::path& directory_inside() const { return directory_inside_; }

  // Returns the view after `cd folder`.
  TreeView From(const fs::path& folder) const;

  // Returns nullopt unless the path is a regular file of at most 4 MiB.
  std::optional<std::string> Read(const fs::path& path) const;

  // Returns the view from the nearest folder, at or above this one, that contains `name`.
  std::optional<TreeView> Nearest(std::string_view name) const;

  // Returns the sorted names of the files and folders in the working directory.
  std::vector<std::string> List() const;

  // Returns the absolute paths of the entries under the working directory, shallowest first. Skips
  // hidden entries, and the contents of entries whose name `should_enter` rejects. Lists no further
  // folder once it has `max_entries`.
  std::vector<fs::path> ListRecursively(std::size_t max_entries,
                                        bool (*should_enter)(std::string_view) = nullptr) const;

  // Returns the path relative to the tree's root, or nullopt if it is outside. It need not exist.
  std::optional<fs::path> FromRoot(const fs::path& path) const;

  // Returns the first frame of the stack trace that is in the tree, skipping installed
  // dependencies.
  std::optional<SourceLocation> Locate(std::string_view trace) const;

  // Returns the lines of the location's file.
  std::vector<std::string> Source(const SourceLocation& location) const;

  // Returns the text of the location's line, or an empty string if there is no such line.
  std::string Line(const SourceLocation& location) const;

 private:
  FolderStack::Item Find(const fs::path& path) const;
  std::optional<fs::path> FindSource(const fs::path& path) const;

  FolderStack tree_;
  fs::path root_inside_;
  fs::path directory_inside_;
};

}  // namespace faultline::runner
