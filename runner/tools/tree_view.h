#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::runner {

// A line of one of the project's files.
struct SourceLocation {
  // Relative to the tree's root.
  fs::path path;
  // From 1. Zero if only the file is known.
  int line = 0;
};

// The tree under test as a command sees it from its working directory. Paths are as that command
// would spell them. Nothing outside the tree is ever read, wherever its links lead.
class TreeView {
 public:
  // A view from the root.
  TreeView(FolderStack tree, const fs::path& tree_inside);

  const fs::path& root_inside() const { return root_inside_; }
  const fs::path& directory_inside() const { return directory_inside_; }

  // The view after `cd folder`.
  TreeView From(const fs::path& folder) const;

  // Nothing unless it is a regular file of modest size.
  std::optional<std::string> Read(const fs::path& path) const;

  // The view from the nearest folder, this one or one above, that has a file of this name.
  std::optional<TreeView> Nearest(std::string_view name) const;

  // The names of the files and folders in the working directory, sorted.
  std::vector<std::string> List() const;

  // The path from the tree's root. Nothing if it leads outside. It need not exist.
  std::optional<fs::path> FromRoot(const fs::path& path) const;

  // The first place in `trace` that is in the tree, and so not in an installed dependency.
  std::optional<SourceLocation> Locate(std::string_view trace) const;

  // The lines of the place's file.
  std::vector<std::string> Source(const SourceLocation& place) const;

  // Empty if the file has no such line.
  std::string Line(const SourceLocation& place) const;

 private:
  FolderStack::Item Find(const fs::path& path) const;
  std::optional<fs::path> FindSource(const fs::path& path) const;

  FolderStack tree_;
  fs::path root_inside_;
  fs::path directory_inside_;
};

}  // namespace faultline::runner
