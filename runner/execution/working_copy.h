#pragma once

#include <string>
#include <utility>
#include <vector>
#include "common/files.h"
#include "runner/git/libgit2.h"

namespace faultline::runner {

// What git thinks of the paths of a user's checkout. They are relative to its root. Outside a
// repository, nothing is tracked or ignored.
class WorkingCopy {
 public:
  struct Entry {
    fs::path path;
    // Follows links.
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

  // Sorted, and without `.git`.
  std::vector<Entry> Children(const fs::path& folder) const;

  // Whether an absolute path is in another clone or work tree of this repository.
  bool IsInAnotherCheckout(const fs::path& folder) const;

 private:
  std::string NameOf(const fs::path& path) const { return (prefix_ / path).lexically_normal(); }

  fs::path root_;
  // Of `root_` within the repository. Empty: there is none.
  fs::path prefix_;
  git::Owned<git_repository, git_repository_free> repository_;
  git::Owned<git_index, git_index_free> index_;
};

}  // namespace faultline::runner
