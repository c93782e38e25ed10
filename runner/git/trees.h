// Reading, comparing and editing trees. Paths are relative and use `/`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runner/git/repository.h"

namespace faultline::git {

// Every repository has this tree.
inline constexpr const char* kEmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

enum class Mode {
  kFolder = 0040000,
  kRegular = 0100644,
  kExecutable = 0100755,
  kLink = 0120000,
  kSubmodule = 0160000,
};

struct Entry {
  Mode mode;
  Id id;

  // Regular or executable.
  bool is_file() const { return mode == Mode::kRegular || mode == Mode::kExecutable; }
  bool operator==(const Entry&) const = default;
};

using Entries = std::map<std::string, Entry>;

// What is directly in the tree, by name.
absl::StatusOr<Entries> ListTree(const Repository& repository, const Id& tree);

// The files, links and submodules at any depth, by path.
absl::StatusOr<Entries> ListFiles(const Repository& repository, const Id& tree);

// Whatever is directly in the tree under this name.
absl::StatusOr<std::optional<Entry>> FindChild(const Repository& repository, const Id& tree,
                                               std::string_view name);

// The file, link or submodule at a path. Nothing for a folder.
absl::StatusOr<std::optional<Entry>> FindFile(const Repository& repository, const Id& tree,
                                              std::string_view path);

struct Change {
  std::optional<Entry> before;
  std::optional<Entry> after;
};

using Changes = std::map<std::string, Change>;

// The files, links and submodules that differ, by path. Equal folders are not read. Bad input past
// a million paths or a depth of 256, which a few small objects can spell.
absl::StatusOr<Changes> Compare(const Repository& repository, const Id& before, const Id& after);

// New entries by path. None removes the file, if there is one.
using Updates = std::map<std::string, std::optional<Entry>>;

// The tree after the updates, without folders that they left empty. Bad input for a path that git
// does not allow, or at which a file and a folder would meet.
absl::StatusOr<Id> UpdateTree(Repository& repository, const Id& tree, const Updates& updates);

// For each of the removed files that is at least half like an added one, the added one's path.
absl::StatusOr<std::map<std::string, std::string>> FindRenames(Repository& repository,
                                                               const Entries& removed,
                                                               const Entries& added);

// Whether a tree may hold an entry of this name: not `..`, `.git` or the like.
bool IsAllowedName(std::string_view name);

}  // namespace faultline::git
