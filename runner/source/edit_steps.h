// Orders the modification times of a checkout's files, so that `make` rebuilds what depends on an
// edit.
//
// All files of a commit get the same time, since `make` would otherwise depend on the order in
// which they were written. Each series of consecutive edits of one kind is a step, and its files
// get a later time than those of the previous step.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::runner {

// Edits beyond this many steps all get the last step.
inline constexpr int kMaxEditSteps = 8;

// Maps each edited file or submodule to the last step that edited it, counted from 1.
using EditSteps = std::map<std::string, int>;

// Returns the step of each edited path. `trees` is the result of BuildTrees for the commit. If the
// commit is a snapshot of a working tree, its changes count as the first edit.
absl::StatusOr<EditSteps> FindEditSteps(const git::Repository& repository,
                                        const git::Commit& commit, std::vector<git::Id> trees);

// Returns the step of the path, or of a submodule that contains it. Returns zero if it was not
// edited.
int StepOf(const EditSteps& steps, std::string path);

// Returns the paths whose steps differ.
std::vector<std::string> CompareSteps(const EditSteps& before, const EditSteps& after);

}  // namespace faultline::runner
