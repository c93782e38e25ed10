// Finding the content of files that are kept in Git LFS.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "runner/git/work_tree.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// The reason for a gap that asking again would not close.
inline constexpr std::string_view kLfsTooLarge =
    "The tree's Git LFS files take more than a quarter of the runner's cache.";
absl::Status LfsTooLarge();

// Each map is by path.
struct LfsContent {
  // The SHA-256 of their content has been checked. Files that are too large are not here.
  std::map<std::string, git::LfsFile> files;
  // Why content cannot be had.
  std::map<std::string, absl::Status> missing_content;
  // Keeps the files in the cache.
  std::vector<std::shared_ptr<const void>> pins;
};

// Thread-safe.
class LfsFinder {
 public:
  // For those of the tree's `files` that are pointers, the smallest first. Content comes from a
  // local clone, the cache or the server. A remote repository's server that is down is an error.
  absl::StatusOr<LfsContent> Find(SourceRepository& source, const git::Id& tree,
                                  const git::Changes& files);

 private:
  class Search;
  struct Failure {
    absl::Status problem;
    absl::Time expires_at;
  };

  // Ok if there was none lately.
  absl::Status RecentFailure(const std::string& key);
  void RecordFailure(const std::string& key, absl::Status problem);

  absl::Mutex mutex_;
  // So that not every run waits for a server that is down, or asks for what it lacks.
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
