// Finds the content of files that are stored in Git LFS.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runner/git/work_tree.h"
#include "runner/source/failure_cache.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Returns the error for a file that would take a tree's LFS files over their limit, which is a
// quarter of the runner's cache.
absl::Status LfsTooLarge();

// The result of LfsFinder::Find. Each map is keyed by path.
struct LfsContent {
  // The LFS files to write into the checkout. Where a file's content was found, it has been
  // verified. Files that are too large are not listed.
  std::map<std::string, git::LfsFile> files;
  // The reason why each missing file's content is unavailable.
  std::map<std::string, absl::Status> missing_content;
  // The missing files that are too large, and that a retry therefore would not get.
  std::set<std::string> too_large;
  // The cache does not evict the content while these handles exist.
  std::vector<std::shared_ptr<const void>> pins;
};

// Finds Git LFS content, and remembers recent failures. Thread-safe.
class LfsFinder {
 public:
  // Finds the content of the LFS pointer files among `files`, smallest first. It comes from a local
  // clone, the cache or the server. Returns an error if a remote repository's server is down.
  absl::StatusOr<LfsContent> Find(SourceRepository& source, const git::Id& tree,
                                  const git::Changes& files);

 private:
  class Search;

  // Recent failures, so that not every run waits for a server that is down or asks for content that
  // it lacks.
  FailureCache failures_{absl::Minutes(5)};
};

}  // namespace faultline::runner
