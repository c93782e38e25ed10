// Reading a git repository. An object that is missing is NotFound, here and throughout this folder.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "common/files.h"

struct git_odb;
struct git_repository;

namespace faultline::git {

// An object's name: forty digits of lower-case hex.
using Id = std::string;

bool IsId(std::string_view text);

struct Commit {
  Id id;
  Id tree;
  // A shallow clone may lack them.
  std::vector<Id> parents;
  std::string message;
  std::string author;
  // When it was committed.
  absl::Time time;
};

// Never changes anything on disk: new objects live in memory, as long as it does. Use it from one
// thread at a time.
class Repository {
 public:
  // A work tree's root or a git folder. Bad input if it is neither, or has a format we cannot read.
  static absl::StatusOr<Repository> Open(const fs::path& path);

  // Likewise, but searches upwards.
  static absl::StatusOr<Repository> Discover(const fs::path& inside);

  // Has objects alone: no folders, references or settings.
  static absl::StatusOr<Repository> InMemory();

  // Has no commits, and a plain folder for its work tree. Its git folder is made in `scratch`.
  static absl::StatusOr<Repository> ForPlainFolder(const fs::path& folder, const fs::path& scratch);

  // Empty if the repository is bare.
  const fs::path& work_tree() const { return work_tree_; }
  const fs::path& git_folder() const { return git_folder_; }
  // What linked work trees share. Elsewhere it is the git folder.
  const fs::path& common_folder() const { return common_folder_; }

  // Every folder that objects are read from, alternates too.
  const std::vector<fs::path>& object_folders() const { return object_folders_; }
  absl::Status AddAlternate(const fs::path& folder);
  // Reads from the pack of this index file too, which does not make its folder one of those.
  absl::Status ReadPack(const fs::path& index);

  bool shallow() const;
  bool partial() const;

  // For a shallow or partial clone, a sentence on how to get the rest, with a space before it.
  std::string IncompleteCloneAdvice() const;

  // Empty if it is not set.
  std::string Setting(const std::string& name) const;

  // The commit that git would take the revision for. If there is none, bad input that names it.
  absl::StatusOr<Id> Resolve(const std::string& revision) const;

  // What the references under a prefix such as "refs/tags/" point at, by their full names.
  absl::StatusOr<std::map<std::string, Id>> References(const std::string& prefix) const;

  // The name that a symbolic reference stands for. Empty for any other.
  std::string SymbolicTarget(const std::string& reference) const;

  bool Has(const Id& object) const;
  absl::StatusOr<std::size_t> SizeOf(const Id& object) const;
  absl::StatusOr<Commit> ReadCommit(const Id& id) const;
  absl::StatusOr<std::string> ReadBlob(const Id& id) const;

  absl::StatusOr<Id> AddBlob(std::string_view content);
  // The same arguments give the same id.
  absl::StatusOr<Id> AddCommit(const Id& tree, const std::vector<Id>& parents,
                               std::string_view message);

  // For the other files of this folder.
  git_repository* raw() const { return repository_.get(); }

 private:
  struct Free {
    void operator()(git_repository* repository) const;
    void operator()(git_odb* objects) const;
  };

  explicit Repository(git_repository* repository) : repository_(repository) {}

  static absl::StatusOr<Repository> OpenWith(const fs::path& path, unsigned flags);
  absl::Status RequireKnownFormat() const;
  absl::Status KeepNewObjectsInMemory();
  void RecordObjectFolder(const fs::path& folder);
  void DisableObjectFreshening();

  std::unique_ptr<git_repository, Free> repository_;
  std::unique_ptr<git_odb, Free> objects_;
  fs::path work_tree_;
  fs::path git_folder_;
  fs::path common_folder_;
  std::vector<fs::path> object_folders_;
};

}  // namespace faultline::git
