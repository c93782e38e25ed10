// Writes the `.git` folder of a checkout. A checkout is a stack of overlayfs layers, and its tree
// may be a commit's with edits, such as a mutant.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/index.h"
#include "runner/git/work_tree.h"

namespace faultline::git {

// The path in a sandbox of an optional file with more paths for git to ignore, in .gitignore
// format.
inline constexpr const char* kExcludesInside = "/run/faultline/git/exclude";

// Returns .gitignore rules that match exactly these paths, which are relative to the tree's root.
std::string ExcludeRules(const std::vector<fs::path>& paths);

// What a checkout's `.git` must contain.
struct GitFolderSpec {
  // The commit to check out. It is empty if there is no commit.
  Id head;
  // The tree that the index and HEAD hold. If `head` has another tree, HEAD is an amended copy of
  // `head` and its tags move with it, so that git shows no sign of the edits.
  Id tree;
  // Maps the full name of each tag to its target.
  std::map<std::string, Id> tags;

  // The content of `info/exclude`. It must be the same in all layers of a stack.
  std::string excludes;
  // The paths of the repository's object folders in a sandbox. They must be the same in all layers
  // of a stack.
  std::vector<fs::path> alternates;
};

// Writes the layer's `.git`, without the repository's settings, remotes, hooks or logs. `files` are
// the changes to make to the index of the layers beneath.
absl::Status WriteGitFolder(Repository& repository, const GitFolderSpec& spec, const Layer& layer,
                            const IndexUpdates& files);

// Lets `repository` read the git packs that WriteGitFolder put in `work_tree`. They hold the
// objects that the edits to the commit's tree created.
absl::Status ReadEditPacks(Repository& repository, const runner::FolderStack& work_tree);

}  // namespace faultline::git
