// Orders the modification times of a checkout's files, so that `make` rebuilds what depends on an
// edited file. A checkout is a commit plus the edits that a task's TreeSpec lists, such as copying
// in a test file, undoing a fix or inserting a mutation.
//
// All files of a commit get the same time, since `make` would otherwise depend on the order in
// which they were written. The edits are grouped into numbered steps: a new step begins wherever
// the kind of edit (Edit.kind) changes. For example, two added files and then one mutation make
// steps 1 and 2. The files that a step changes get a later time than those of the previous step.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::runner {

// The highest step number. If a checkout has more steps than this, the extra ones all get this
// number.
inline constexpr int kMaxEditSteps = 8;

// Maps each edited file or submodule to the last step that edited it, counted from 1.
using EditSteps = std::map<std::string, int>;

// Returns the step of each edited path. `trees` holds the commit's own tree, followed by the tree
// after each step. If the commit is Faultline's snapshot of a user's uncommitted changes, those
// changes count as an extra step before the others.
absl::StatusOr<EditSteps> FindEditSteps(const git::Repository& repository,
                                        const git::Commit& commit, std::vector<git::Id> trees);

// Returns the step of the path, or of a submodule that contains it. Returns zero if it was not
// edited.
int StepOf(const EditSteps& steps, std::string path);

// Returns the paths whose steps differ.
std::vector<std::string> CompareSteps(const EditSteps& before, const EditSteps& after);

}  // namespace faultline::runner
