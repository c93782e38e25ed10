// The `.git` of a tree on disk.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/index.h"
#include "runner/git/work_tree.h"

namespace faultline::git {

// Where a sandbox may have a file of further paths for git to ignore, in the form of a .gitignore.
inline constexpr const char* kExcludesInside = "/run/faultline/git/exclude";

// The text of that file for exactly these paths from the tree's root.
std::string ExcludeRules(const std::vector<fs::path>& paths);

struct GitFolderSpec {
  // Empty: no commit yet.
  Id head;
  // What the index and HEAD hold. If `head` has another tree, HEAD is that commit amended, and its
  // tags move with it, so git shows no trace of the edits.
  Id tree;
  // By their full names.
  std::map<std::string, Id> tags;

  // These two must be the same in all layers of a stack. The first is for `info/exclude`.
  std::string excludes;
  // Where git will find the repository's object folders.
  std::vector<fs::path> alternates;
};

// Makes the layer's `.git`. It has none of the repository's settings, remotes, hooks or logs.
absl::Status WriteGitFolder(Repository& repository, const GitFolderSpec& spec, const Layer& layer,
                            const IndexUpdates& files);

// Lets the repository read the objects that edits made for a tree which this wrote.
absl::Status ReadEditPacks(Repository& repository, const runner::FolderStack& work_tree);

}  // namespace faultline::git
