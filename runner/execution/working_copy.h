// Reads git's view of the user's working copy.
#pragma once

#include <string>
#include <utility>
#include <vector>
#include "common/files.h"
#include "runner/git/libgit2.h"

namespace faultline::runner {

// Reports which paths of a user's working copy git tracks or ignores. Paths are relative to the
// working copy's root. Outside a repository, no path is tracked or ignored.
class WorkingCopy {
 public:
  struct Entry {
    fs::path path;
    // True for a folder, and for a symlink to a folder.
    bool is_folder;
  };

  explicit WorkingCopy(fs::path root) : root_(std::move(root)) {}

  absl::Status Open();

  const fs::path& root() const { return root_; }

  bool IsIgnored(const fs::path& path) const;
  bool IsUntracked(const fs::path& path) const;
  bool IsIgnoredAndUntracked(const fs::path& path) const {
    return IsIgnored(path) && IsUntracked(path);
  }
  bool IsRealFolder(const fs::path& path) const;

  // Returns the folder's entries in sorted order, without `.git`.
  std::vector<Entry> Children(const fs::path& folder) const;

  // Returns whether an absolute path is in another clone or work tree of this repository.
  bool IsInAnotherCheckout(const fs::path& folder) const;

 private:
  std::string NameOf(const fs::path& path) const { return (prefix_ / path).lexically_normal(); }

  fs::path root_;
  // The path of `root_` within the repository. It is empty if there is no repository.
  fs::path prefix_;
  git::Owned<git_repository, git_repository_free> repository_;
  git::Owned<git_index, git_index_free> index_;
};

}  // namespace faultline::runner
