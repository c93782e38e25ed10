// Writing git's index, at a cost that follows a change. libgit2 writes only whole ones.
#pragma once

#include <cstddef>

#include "runner/git/trees.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::git {

// From this many files on, an index is split: a shared part that lists one whole tree, and a small
// one with the differences. Git reads that and libgit2 does not, so smaller trees do without.
inline constexpr std::size_t kLeastFilesOfSplitIndex = 20'000;

// Writes into `git_folder` the index of `beneath` with the changes made. `beneath` is empty, or the
// git folders of earlier calls, and `git_folder` has to be laid on them. Unimplemented if theirs
// is split and this one may not be.
absl::Status WriteIndex(const runner::FolderStack& beneath, const Changes& changes,
                        const fs::path& git_folder);

}  // namespace faultline::git
