#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/files.h"
#include "runner/git/repository.h"

namespace faultline::cli {

// The user's own clone. Nothing in it is ever changed. Use it from one thread at a time.
class Workspace {
 public:
  // Searches upwards. Bad input if there is no repository, or it has a format that we cannot read.
  static absl::StatusOr<Workspace> Open(const fs::path& inside);

  // The work tree, or the git folder if there is none. Canonical.
  const fs::path& root() const;
  bool bare() const { return repository_.work_tree().empty(); }

  // The commit's full id. If there is none, bad input that names the revision.
  absl::StatusOr<std::string> Resolve(const std::string& revision) const;

  // The content of a regular file in a commit, or nothing if that has no such file.
  absl::StatusOr<std::optional<std::string>> Read(const std::string& commit,
                                                  const std::string& path) const;

  // Without credentials. Empty if there is no origin.
  std::string origin_url() const;

  // A git pack of these commits and their history, but for what origin's remote-tracking branches
  // reach. Empty if they reach it all.
  absl::StatusOr<std::string> PackUnpushed(const std::vector<std::string>& commits) const;

 private:
  explicit Workspace(git::Repository repository) : repository_(std::move(repository)) {}

  git::Repository repository_;
};

}  // namespace faultline::cli
