// Reverts a fix on another commit.
#pragma once

#include <string>

#include "proof/fix_files.h"
#include "proof/plan.h"

namespace faultline::proof {

// Returns the edit that undoes the fix in the given files.
v1::UndoFix UndoOf(const v1::Fix& fix, const Paths& files);

// Asks a runner, in a task named `step`, which files the edit would change in the commit and where
// it would conflict. Returns the answer, or null until the task has finished.
const v1::Undo* TryUndo(Planner& planner, std::string step, const v1::Commit& commit,
                        v1::UndoFix undo);

// Returns the files that the undo changes or conflicts in, by their paths in that commit.
Paths FilesOf(const v1::Undo& undo);

}  // namespace faultline::proof
