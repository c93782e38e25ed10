// What a tree names but a checkout cannot hold: Git LFS content, submodules that cannot be had,
// and files that a partial clone lacks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/trees.h"
#include "runner/source/submodules.h"

namespace faultline::runner {

// Why a checkout would not have each path's real content, by path.
struct Gaps {
  std::vector<std::string> lfs_files;
  std::map<std::string, std::string> empty_submodules;
};

// `files` are those of the tree. NotFound if a partial clone lacks one.
absl::StatusOr<Gaps> FindGaps(Source& source, SubmoduleFinder& finder, const git::Id& tree,
                              const git::Entries& files);

// One sentence or two for each kind of gap.
std::vector<std::string> WarnOf(const Gaps& gaps);

// Bad input if a change lies in a gap, since no run could see it.
absl::Status RequireVisible(const std::map<std::string, git::Change>& changes, const Gaps& gaps);

}  // namespace faultline::runner
