// Taking a fix out of another commit.
#pragma once

#include <string>

#include "proof/fix_files.h"
#include "proof/plan.h"

namespace faultline::proof {

// The edit that undoes the fix in these of its files.
v1::UndoFix UndoOf(const v1::Fix& fix, const Paths& files);

// What the edit would do to the commit. Null while waiting.
const v1::Undo* TryUndo(Planner& planner, std::string step, const v1::Commit& commit,
                        v1::UndoFix undo);

// The files that the undo changes or conflicts in, by their names in that commit.
Paths FilesOf(const v1::Undo& undo);

}  // namespace faultline::proof
