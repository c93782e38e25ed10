// Where the files of past commits are in a later tree.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runner/git/trees.h"
#include "runner/source/source.h"

namespace faultline::runner {

// Remembers its answers, since many remembered tests ask about the same few files.
class Whereabouts {
 public:
  // Both must outlive it.
  Whereabouts(Source& source, const git::Entries& files_today)
      : source_(source), files_today_(files_today) {}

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

  Source& source_;
  const git::Entries& files_today_;
  std::map<std::string, std::optional<git::Id>> trees_;
  // By the old path and content.
  std::map<std::pair<std::string, git::Id>, std::optional<std::string>> moves_;
};

}  // namespace faultline::runner
