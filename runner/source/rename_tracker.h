// Where the files of past commits are in a later tree.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runner/git/trees.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Remembers its answers, since many remembered tests ask about the same few files.
class RenameTracker {
 public:
  // Both must outlive it.
  RenameTracker(SourceRepository& source, const git::Entries& current_files)
      : source_(source), current_files_(current_files) {}

  // Nothing if the repository lacks the commit, as a shallow clone may.
  absl::StatusOr<std::optional<git::Id>> TreeOf(const std::string& commit);

  // Nothing if the commit lacks the file, or the repository the commit.
  absl::StatusOr<std::optional<git::Entry>> FileIn(const std::string& commit,
                                                   const std::string& path);

  // Today's path of a file of the commit. Nothing if there is no trace of it.
  absl::StatusOr<std::optional<std::string>> Find(const std::string& commit,
                                                  const std::string& path);

 private:
  absl::StatusOr<std::optional<std::string>> Search(const git::Id& tree, const std::string& path,
                                                    const git::Entry& file);

  SourceRepository& source_;
  const git::Entries& current_files_;
  std::map<std::string, std::optional<git::Id>> trees_;
  // By the old path and content.
  std::map<std::pair<std::string, git::Id>, std::optional<std::string>> renames_;
};

}  // namespace faultline::runner
