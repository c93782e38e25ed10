// The git repository in which a command runs.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/files.h"
#include "runner/git/repository.h"

namespace faultline::cli {

// Read-only access to the user's own clone. Not thread-safe.
class Workspace {
 public:
  // Opens the repository that contains the path. Returns InvalidArgument if there is none, or if
  // its format is unsupported.
  static absl::StatusOr<Workspace> Open(const fs::path& inside);

  // Returns the canonical path of the work tree, or of the git folder for a bare repository.
  const fs::path& root() const;
  bool bare() const { return repository_.work_tree().empty(); }

  // Returns the revision's full commit id, or InvalidArgument if it is unknown.
  absl::StatusOr<std::string> Resolve(const std::string& revision) const;

  // Returns the content of a regular file in a commit, or nullopt if the commit has no such file.
  absl::StatusOr<std::optional<std::string>> Read(const std::string& commit,
                                                  const std::string& path) const;

  // Returns the origin's address without credentials, or an empty string if there is no origin.
  std::string origin_url() const;

  // Returns a git pack of these commits and their history, without the commits that origin's
  // remote-tracking branches reach. Empty if nothing remains.
  absl::StatusOr<std::string> PackUnpushed(const std::vector<std::string>& commits) const;

 private:
  explicit Workspace(git::Repository repository) : repository_(std::move(repository)) {}

  git::Repository repository_;
};

}  // namespace faultline::cli
