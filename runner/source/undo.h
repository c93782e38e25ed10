#pragma once

#include <string>
#include <vector>

#include "runner/git/trees.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

struct UndoPlan {
  // Only those that change something.
  git::Updates updates;
  // Files in which the fix cannot be undone, by their present names if they have any.
  std::vector<std::string> conflicts;
};

// Works out how to take a fix out of a later tree: a three-way merge of each of its source files,
// with the fix as the base and the state before it as the other side.
absl::StatusOr<UndoPlan> PlanUndo(SourceRepository& source, const git::Id& tree,
                                  const v1::UndoFix& undo);

}  // namespace faultline::runner
