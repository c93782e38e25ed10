// Applies the edits of a TreeSpec (a commit and edits to it) in git's object store.
#pragma once

#include <vector>

#include "runner/source/source_repository.h"

namespace faultline::runner {

// Returns the commit's tree, followed by the tree after each series of consecutive edits of one
// kind. Returns InvalidArgument if an edit does not apply exactly.
absl::StatusOr<std::vector<git::Id>> BuildTrees(SourceRepository& source, const v1::TreeSpec& spec);

}  // namespace faultline::runner
