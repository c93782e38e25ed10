// Finds the content of files that are stored in Git LFS.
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

// The result of LfsFinder::Find. Each map is keyed by path.
struct LfsContent {
  // The files to write, whose content has been verified if it is available. Files that are too
  // large are not listed.
  std::map<std::string, git::LfsFile> files;
  // The reason why each missing file's content is unavailable.
  std::map<std::string, absl::Status> missing_content;
  // These pins keep the content in the cache.
  std::vector<std::shared_ptr<const void>> pins;
};

// Finds Git LFS content, and remembers recent failures. Thread-safe.
class LfsFinder {
 public:
  // Finds the content of the pointers among `files`, smallest first. It comes from a local clone,
  // the cache or the server. Returns an error if a remote repository's server is down.
  absl::StatusOr<LfsContent> Find(SourceRepository& source, const git::Id& tree,
                                  const git::Changes& files);

 private:
  class Search;
  struct Failure {
    absl::Status problem;
    absl::Time expires_at;
  };

  // Returns the recent failure for this key, or OK if there is none.
  absl::Status RecentFailure(const std::string& key);
  void RecordFailure(const std::string& key, absl::Status problem);

  absl::Mutex mutex_;
  // Recent failures, so that not every run waits for a server that is down or asks for content that
  // it lacks.
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
