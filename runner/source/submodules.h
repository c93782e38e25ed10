#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

struct Submodule {
  // From the root of the outermost tree.
  std::string path;
  // Unset if the submodule cannot be had, and then `problem` says why.
  std::optional<SourceRepository> source;
  git::Commit commit;
  absl::Status problem;
};

// Finds the repositories that hold a tree's submodules. Thread-safe.
class SubmoduleFinder {
 public:
  // All that `.gitmodules` lists, nested ones too, each after its parent. They come from a local
  // clone's own copies, or else from their addresses.
  absl::StatusOr<std::vector<Submodule>> Find(SourceRepository& parent, const git::Id& tree);

 private:
  struct Listing;
  struct Failure {
    absl::Status status;
    absl::Time expires_at;
  };

  absl::Status Collect(SourceRepository& parent, const git::Id& tree, const std::string& prefix,
                       int depth, std::vector<Submodule>& found);
  absl::StatusOr<Submodule> Locate(SourceRepository& parent, const Listing& listing,
                                   const git::Id& commit);

  absl::Mutex mutex_;
  // So that a job neither waits for an unreachable server in every task, nor has the submodule in
  // some of its runs and not in others.
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
