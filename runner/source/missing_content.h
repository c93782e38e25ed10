// Checks for content that a tree names but a checkout cannot get: files that a partial clone lacks,
// and unavailable submodules.
#pragma once

#include "runner/git/trees.h"
#include "runner/source/submodules.h"

namespace faultline::runner {

// Returns NotFound if a partial clone lacks the content of one of `files`.
absl::Status RequireAllBlobs(const git::Repository& repository, const git::Entries& files);

// Returns InvalidArgument if one of the changes is to a submodule whose commit in `tree` cannot be
// obtained, since no run could see that change.
absl::Status RequireChangedSubmodules(SourceRepository& source, SubmoduleFinder& finder,
                                      const git::Id& tree, const git::Changes& changes);

}  // namespace faultline::runner
