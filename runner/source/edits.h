#pragma once

#include <vector>

#include "runner/source/source_repository.h"

namespace faultline::runner {

// Returns the commit's tree, and then the tree after each series of edits of one kind. Bad input if
// an edit does not apply exactly.
absl::StatusOr<std::vector<git::Id>> BuildTrees(SourceRepository& source, const v1::TreeSpec& spec);

}  // namespace faultline::runner
