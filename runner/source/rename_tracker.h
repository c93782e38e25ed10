// Follows files from past commits to their paths in a later tree.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runner/git/trees.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Finds renamed files. It caches its answers, since many stored regression tests refer to the same
// files.
class RenameTracker {
 public:
  // `source` and `current_files` must outlive this object.
  RenameTracker(SourceRepository& source, const git::Entries& current_files)
      : source_(source), current_files_(current_files) {}

  // Returns the commit's tree, or nullopt if the repository lacks the commit, as a shallow clone
  // may.
  absl::StatusOr<std::optional<git::Id>> TreeOf(const std::string& commit);

  // Returns the file's entry in the commit, or nullopt if the file or the commit is missing.
  absl::StatusOr<std::optional<git::Entry>> FileIn(const std::string& commit,
                                                   const std::string& path);

  // Returns the current path of a file of the commit, or nullopt if no current file matches it.
  absl::StatusOr<std::optional<std::string>> Find(const std::string& commit,
                                                  const std::string& path);

 private:
  absl::StatusOr<std::optional<std::string>> Search(const git::Id& tree, const std::string& path,
                                                    const git::Entry& file);

  SourceRepository& source_;
  const git::Entries& current_files_;
  std::map<std::string, std::optional<git::Id>> trees_;
  // The cached answers of Find, keyed by the old path and blob id.
  std::map<std::pair<std::string, git::Id>, std::optional<std::string>> renames_;
};

}  // namespace faultline::runner
