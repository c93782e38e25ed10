// Builds the git tree that a TreeSpec describes: a commit with a list of edits, such as copying
// test files from another commit, undoing a fix or applying a mutant. Only git's object store is
// written.
#pragma once

#include <vector>

#include "runner/source/source_repository.h"

namespace faultline::runner {

// Applies the spec's edits in order, and returns the ids of the trees along the way. The first is
// the commit's own tree, and the last is the final tree. Consecutive edits of the same kind produce
// one tree together, so two PutFile edits followed by an UndoFix give three trees in all. Returns
// InvalidArgument if an edit does not apply exactly.
absl::StatusOr<std::vector<git::Id>> BuildTrees(SourceRepository& source, const v1::TreeSpec& spec);

}  // namespace faultline::runner
