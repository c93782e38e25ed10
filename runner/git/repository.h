// Reads a git repository. Every function in this folder returns NotFound for a missing object.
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

// An object id: forty lower-case hexadecimal digits.
using Id = std::string;

bool IsId(std::string_view text);

// A copy of the fields of a commit.
struct Commit {
  Id id;
  Id tree;
  // A shallow clone may lack the parent commits.
  std::vector<Id> parents;
  std::string message;
  std::string author;
  // The committer's time.
  absl::Time time;
};

// An open git repository. It never writes to disk: new objects are kept in memory until it is
// destroyed. Not thread-safe.
class Repository {
 public:
  // Opens the root of a work tree, or a git folder. Returns InvalidArgument if the path is neither,
  // or the repository's format is unsupported.
  static absl::StatusOr<Repository> Open(const fs::path& path);

  // Opens the repository that contains `inside`, and fails as Open does.
  static absl::StatusOr<Repository> Discover(const fs::path& inside);

  // Creates an empty repository that has only objects, and no folders, references or settings.
  static absl::StatusOr<Repository> InMemory();

  // Creates a repository without commits whose work tree is `folder`. Its git folder is created in
  // `scratch`.
  static absl::StatusOr<Repository> ForPlainFolder(const fs::path& folder, const fs::path& scratch);

  // Returns an empty path if the repository is bare.
  const fs::path& work_tree() const { return work_tree_; }
  const fs::path& git_folder() const { return git_folder_; }
  // Returns the git folder that all work trees of the repository share (see `git worktree`).
  // Without linked work trees, it is the git folder.
  const fs::path& common_folder() const { return common_folder_; }

  // Returns every folder that objects are read from, including alternates.
  const std::vector<fs::path>& object_folders() const { return object_folders_; }
  absl::Status AddAlternate(const fs::path& folder);
  // Also reads objects from the pack with this index file. The pack's folder is not added to
  // object_folders().
  absl::Status ReadPack(const fs::path& index);

  bool shallow() const;
  bool partial() const;

  // Returns advice on how to fetch the rest of a shallow or partial clone, with a leading space.
  // Returns an empty string for a complete clone.
  std::string IncompleteCloneAdvice() const;

  // Returns the value of a git setting, or an empty string if it is not set.
  std::string Setting(const std::string& name) const;

  // Returns the commit that git would resolve the revision to, or InvalidArgument if there is none.
  absl::StatusOr<Id> Resolve(const std::string& revision) const;

  // Returns the targets of the references under a prefix such as "refs/tags/", by full name.
  absl::StatusOr<std::map<std::string, Id>> References(const std::string& prefix) const;

  // Returns the name that a symbolic reference points to, or an empty string for any other
  // reference.
  std::string SymbolicTarget(const std::string& reference) const;

  bool Has(const Id& object) const;
  absl::StatusOr<std::size_t> SizeOf(const Id& object) const;
  absl::StatusOr<Commit> ReadCommit(const Id& id) const;
  absl::StatusOr<std::string> ReadBlob(const Id& id) const;

  absl::StatusOr<Id> AddBlob(std::string_view content);
  // Adds a commit in memory. The same arguments give the same id.
  absl::StatusOr<Id> AddCommit(const Id& tree, const std::vector<Id>& parents,
                               std::string_view message);

  // Returns libgit2's handle, for use by the other files of this folder.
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
