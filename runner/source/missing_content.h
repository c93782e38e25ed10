// What a tree names but a checkout cannot hold: files that a partial clone lacks, and submodules or
// Git LFS content that cannot be had.
#pragma once

#include "runner/git/trees.h"
#include "runner/source/submodules.h"

namespace faultline::runner {

// `files` are those of a tree. NotFound if a partial clone lacks one.
absl::Status RequireAllBlobs(const git::Repository& repository, const git::Entries& files);

// Bad input if one of the changes is to a submodule that cannot be had for this tree, since no run
// could see it.
absl::Status RequireChangedSubmodules(SourceRepository& source, SubmoduleFinder& finder,
                                      const git::Id& tree, const git::Changes& changes);

}  // namespace faultline::runner
