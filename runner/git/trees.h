// Reads, compares and edits git trees. Paths are relative and use `/`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runner/git/repository.h"

namespace faultline::git {

// The id of the empty tree, which every repository has.
inline constexpr const char* kEmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

// The kinds of tree entries, with git's numbers for them.
enum class Mode {
  kFolder = 0040000,
  kRegular = 0100644,
  kExecutable = 0100755,
  kLink = 0120000,
  kSubmodule = 0160000,
};

// One entry of a tree, without its name.
struct Entry {
  Mode mode;
  Id id;

  // Returns true for a regular or executable file.
  bool is_file() const { return mode == Mode::kRegular || mode == Mode::kExecutable; }
  bool operator==(const Entry&) const = default;
};

using Entries = std::map<std::string, Entry>;

// Returns the tree's direct entries, by name.
absl::StatusOr<Entries> ListTree(const Repository& repository, const Id& tree);

// Returns the files, symlinks and submodules at any depth, by path.
absl::StatusOr<Entries> ListFiles(const Repository& repository, const Id& tree);

// Returns the tree's direct entry with this name, or nullopt.
absl::StatusOr<std::optional<Entry>> FindChild(const Repository& repository, const Id& tree,
                                               std::string_view name);

// Returns the file, symlink or submodule at a path. Returns nullopt if the path is missing or is a
// folder.
absl::StatusOr<std::optional<Entry>> FindFile(const Repository& repository, const Id& tree,
                                              std::string_view path);

// The two sides of a changed path. A side is nullopt if the file does not exist there.
struct Change {
  std::optional<Entry> before;
  std::optional<Entry> after;
};

using Changes = std::map<std::string, Change>;

// Returns the files, symlinks and submodules that differ, by path. Identical folders are not read.
// Returns InvalidArgument beyond a million paths or a depth of 256, since a few small objects can
// expand to that size.
absl::StatusOr<Changes> Compare(const Repository& repository, const Id& before, const Id& after);

// Maps each path to its new entry, or to nullopt to remove the file if it exists.
using Updates = std::map<std::string, std::optional<Entry>>;

// Returns the updated tree, without the folders that the updates left empty. Returns
// InvalidArgument for a path that git does not allow, or that would be both a file and a folder.
absl::StatusOr<Id> UpdateTree(Repository& repository, const Id& tree, const Updates& updates);

// Maps the path of each removed file to that of an added file that is at least 50% similar.
absl::StatusOr<std::map<std::string, std::string>> FindRenames(Repository& repository,
                                                               const Entries& removed,
                                                               const Entries& added);

// Returns whether a tree may hold an entry with this name. Names such as `..` and `.git` are
// refused.
bool IsAllowedName(std::string_view name);

}  // namespace faultline::git
