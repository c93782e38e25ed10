#include "runner/source/edit_steps.h"

#include <algorithm>
#include <iterator>

#include "runner/git/amend.h"

namespace faultline::runner {

absl::StatusOr<EditSteps> FindEditSteps(const git::Repository& repository,
                                        const git::Commit& commit, std::vector<git::Id> trees) {
  if (commit.message.starts_with(git::kSnapshotMessage) && !commit.parents.empty() &&
      repository.Has(commit.parents.front())) {
    ASSIGN_OR_RETURN(const git::Commit parent, repository.ReadCommit(commit.parents.front()));
    trees.insert(trees.begin(), parent.tree);
  }
  EditSteps steps;
  for (int step = 1; step < std::ssize(trees); ++step) {
    ASSIGN_OR_RETURN(const git::Changes changes,
                     git::Compare(repository, trees[step - 1], trees[step]));
    for (const auto& [path, change] : changes) {
      if (change.after) {
        steps[path] = std::min(step, kMaxEditSteps);
      } else {
        steps.erase(path);
      }
    }
  }
  return steps;
}

int StepOf(const EditSteps& steps, std::string path) {
  while (!steps.empty()) {
    if (const auto found = steps.find(path); found != steps.end()) return found->second;
    const std::size_t slash = path.rfind('/');
    if (slash == std::string::npos) break;
    path.resize(slash);
  }
  return 0;
}

std::vector<std::string> CompareSteps(const EditSteps& before, const EditSteps& after) {
  EditSteps differing;
  std::ranges::set_symmetric_difference(before, after, std::inserter(differing, differing.end()));
  std::vector<std::string> paths;
  paths.reserve(differing.size());
  for (const auto& [path, step] : differing) paths.push_back(path);
  return paths;
}

}  // namespace faultline::runner
