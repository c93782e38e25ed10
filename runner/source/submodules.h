// Locates the submodules of a tree.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/source/failure_cache.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// One submodule of a tree, and the commit that the tree names for it.
struct Submodule {
  // The path relative to the root of the outermost tree.
  std::string path;
  // This is nullopt if the submodule is unavailable, and `problem` then gives the reason.
  std::optional<SourceRepository> source;
  git::Commit commit;
  absl::Status problem;
};

// Finds the repositories that hold a tree's submodules. Thread-safe.
class SubmoduleFinder {
 public:
  // Returns every submodule that `.gitmodules` lists, including nested ones, each after its parent.
  // If `parent` is a local clone that already has a submodule's commit, the submodule is read from
  // there. Otherwise it is fetched from its URL.
  absl::StatusOr<std::vector<Submodule>> Find(SourceRepository& parent, const git::Id& tree);

 private:
  struct Listing;

  absl::Status Collect(SourceRepository& parent, const git::Id& tree, const std::string& prefix,
                       int depth, std::vector<Submodule>& found);
  absl::StatusOr<Submodule> Locate(SourceRepository& parent, const Listing& listing,
                                   const git::Id& commit);

  // Recent failures. They keep a job from waiting for an unreachable server in every task, and from
  // having the submodule in only some of its runs.
  FailureCache failures_{absl::Hours(1)};
};

}  // namespace faultline::runner
