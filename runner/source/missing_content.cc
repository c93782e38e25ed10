#include "runner/source/missing_content.h"

#include <algorithm>

#include "runner/task/errors.h"

namespace faultline::runner {

absl::Status RequireAllBlobs(const git::Repository& repository, const git::Entries& files) {
  if (!repository.partial()) return absl::OkStatus();
  for (const auto& [path, entry] : files) {
    if (entry.mode != git::Mode::kSubmodule && !repository.Has(entry.id)) {
      return Error(absl::StatusCode::kNotFound, "a version of {} is missing", path);
    }
  }
  return absl::OkStatus();
}

absl::Status RequireChangedSubmodules(SourceRepository& source, SubmoduleFinder& finder,
                                      const git::Id& tree, const git::Changes& changes) {
  ASSIGN_OR_RETURN(const std::vector<Submodule> submodules, finder.Find(source, tree));
  for (const auto& [path, change] : changes) {
    ASSIGN_OR_RETURN(const auto entry, git::FindFile(source.git(), tree, path));
    if (!entry || entry->mode != git::Mode::kSubmodule) continue;
    const auto listed = std::ranges::find(submodules, path, &Submodule::path);
    if (listed != submodules.end() && listed->source) continue;
    const absl::Status cause =
        listed == submodules.end() ? BadInput(".gitmodules does not list it.") : listed->problem;
    // If the cause is specific to this runner, the task is declined so that another can try.
    // Shareable marks the message as quoting no source code.
    return DeclinedIfCauseIs(
        cause,
        Shareable(BadInput(
            "The fix changes the submodule {}, and one of its two commits is unavailable. In a "
            "clone, run `git submodule update --init --recursive`, and `git fetch` in the "
            "submodule. {}",
            path, MessageOf(cause))));
  }
  return absl::OkStatus();
}

}  // namespace faultline::runner
