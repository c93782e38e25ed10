// Which files of a tree are newer than which, so that `make` remakes what depends on an edit.
//
// A commit's files all have one time. Otherwise what `make` does would depend on the order in which
// files and trees came to be written. Each series of edits is one step later than the last.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::runner {

// Edits past this many steps share the last.
inline constexpr int kMaxEditSteps = 8;

// For each file or submodule that was edited, the last step that did so, counted from 1.
using EditSteps = std::map<std::string, int>;

// `trees` are as BuildTrees gives them for the commit. What a snapshot of a working tree has beyond
// its parent counts as the first edit.
absl::StatusOr<EditSteps> FindEditSteps(const git::Repository& repository,
                                        const git::Commit& commit, std::vector<git::Id> trees);

// That of the path, or of a submodule that holds it. Zero if it was not edited.
int StepOf(const EditSteps& steps, std::string path);

// The paths whose steps differ.
std::vector<std::string> CompareSteps(const EditSteps& before, const EditSteps& after);

}  // namespace faultline::runner
