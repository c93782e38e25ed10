#include "runner/git/trees.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <vector>

#include "absl/strings/match.h"
#include "common/text.h"
#include "runner/git/libgit2.h"

namespace faultline::git {
namespace {

constexpr std::size_t kMaxPaths = 1'000'000;
constexpr int kMaxDepth = 256;
constexpr const char* kEmptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

using Tree = Owned<git_tree, git_tree_free>;

absl::Status Load(const Repository& repository, const Id& id, Tree& tree) {
  const git_oid oid = ToOid(id);
  return Check(git_tree_lookup(tree.out(), repository.raw(), &oid), "read a folder");
}

Entry ToEntry(const git_tree_entry* entry) {
  return {static_cast<Mode>(git_tree_entry_filemode(entry)), ToId(git_tree_entry_id(entry))};
}

bool IsFolder(const std::optional<Entry>& entry) {
  return entry && entry->mode == Mode::kFolder;
}

Id AsFolder(const std::optional<Entry>& entry) {
  return IsFolder(entry) ? entry->id : kEmptyTree;
}

std::optional<Entry> AsFile(const std::optional<Entry>& entry) {
  return IsFolder(entry) ? std::nullopt : entry;
}

// A view of a tree's entries, sorted by name.
class Folder {
 public:
  struct Item {
    std::string_view name;
    const git_tree_entry* entry;
  };

  absl::Status Read(const Repository& repository, const Id& id) {
    if (id == kEmptyTree) return absl::OkStatus();
    RETURN_IF_ERROR(Load(repository, id, tree_));
    for (std::size_t index = 0; index < git_tree_entrycount(tree_.get()); ++index) {
      const git_tree_entry* entry = git_tree_entry_byindex(tree_.get(), index);
      items_.push_back({git_tree_entry_name(entry), entry});
    }
    std::ranges::sort(items_, {}, &Item::name);
    auto bad = std::ranges::find_if_not(items_, IsAllowedName, &Item::name);
    if (bad == items_.end()) bad = std::ranges::adjacent_find(items_, {}, &Item::name);
    if (bad == items_.end()) return absl::OkStatus();
    return BadInput("The tree {} holds '{}', which git does not allow there.", id, bad->name);
  }

  const std::vector<Item>& items() const { return items_; }

  // Returns the items that `other` lacks, or has with another id or mode.
  std::vector<Item> Without(const Folder& other) const {
    std::vector<Item> rest;
    std::ranges::set_difference(items_, other.items_, std::back_inserter(rest), Precedes);
    return rest;
  }

 private:
  static bool Precedes(const Item& left, const Item& right) {
    if (const int names = left.name.compare(right.name); names != 0) return names < 0;
    const int ids = git_oid_cmp(git_tree_entry_id(left.entry), git_tree_entry_id(right.entry));
    if (ids != 0) return ids < 0;
    return git_tree_entry_filemode(left.entry) < git_tree_entry_filemode(right.entry);
  }

  Tree tree_;
  std::vector<Item> items_;
};

// Compares two trees recursively, and collects the changes.
class Comparison {
 public:
  explicit Comparison(const Repository& repository) : repository_(repository) {}

  absl::Status Add(const std::string& prefix, const Id& before, const Id& after, int depth) {
    if (before == after) return absl::OkStatus();
    Folder old_folder;
    Folder new_folder;
    RETURN_IF_ERROR(old_folder.Read(repository_, before));
    RETURN_IF_ERROR(new_folder.Read(repository_, after));
    paths_seen_ += std::max(old_folder.items().size(), new_folder.items().size());
    if (paths_seen_ > kMaxPaths || depth > kMaxDepth) {
      return BadInput("The tree is past the limit of {} paths or {} levels.", kMaxPaths, kMaxDepth);
    }

    std::map<std::string_view, Change> sides;
    for (const auto& [name, entry] : old_folder.Without(new_folder)) {
      sides[name].before = ToEntry(entry);
    }
    for (const auto& [name, entry] : new_folder.Without(old_folder)) {
      sides[name].after = ToEntry(entry);
    }
    for (const auto& [name, side] : sides) {
      const std::string path = prefix + std::string(name);
      Change file = {AsFile(side.before), AsFile(side.after)};
      if (file.before || file.after) changes_.emplace(path, std::move(file));
      RETURN_IF_ERROR(Add(path + "/", AsFolder(side.before), AsFolder(side.after), depth + 1));
    }
    return absl::OkStatus();
  }

  Changes Take() { return std::move(changes_); }

 private:
  const Repository& repository_;
  Changes changes_;
  std::size_t paths_seen_ = 0;
};

absl::StatusOr<Id> AddTree(Repository& repository, const Entries& entries) {
  Owned<git_treebuilder, git_treebuilder_free> builder;
  RETURN_IF_ERROR(
      Check(git_treebuilder_new(builder.out(), repository.raw(), nullptr), "start a tree"));
  for (const auto& [name, entry] : entries) {
    const git_oid oid = ToOid(entry.id);
    if (git_treebuilder_insert(nullptr, builder.get(), name.c_str(), &oid,
                               static_cast<git_filemode_t>(entry.mode)) < 0) {
      return BadInput("Git does not allow the name '{}' in a tree.", name);
    }
  }
  git_oid oid;
  RETURN_IF_ERROR(Check(git_treebuilder_write(&oid, builder.get()), "store a tree"));
  return ToId(&oid);
}

// Applies updates to one folder. Removals come first, so that one set of updates can turn a file
// into a folder or the reverse.
absl::StatusOr<Id> UpdateFolder(Repository& repository, const Id& tree, const Updates& updates,
                                const std::string& prefix) {
  ASSIGN_OR_RETURN(Entries entries, ListTree(repository, tree));
  std::map<std::string, Updates> deeper;
  Entries files;
  for (const auto& [path, entry] : updates) {
    if (const std::size_t slash = path.find('/'); slash != std::string::npos) {
      deeper[path.substr(0, slash)].emplace(path.substr(slash + 1), entry);
      continue;
    }
    if (entries.contains(path) && !IsFolder(entries.at(path))) entries.erase(path);
    if (entry) files.emplace(path, *entry);
  }
  for (const auto& [name, inner] : deeper) {
    std::optional<Entry> old;
    if (entries.contains(name)) old = entries.at(name);
    ASSIGN_OR_RETURN(const Id folder,
                     UpdateFolder(repository, AsFolder(old), inner, prefix + name + "/"));
    if (IsFolder(old)) entries.erase(name);
    if (folder != kEmptyTree && !entries.emplace(name, Entry{Mode::kFolder, folder}).second) {
      return BadInput("{}{} is not a folder, so nothing can be put in it.", prefix, name);
    }
  }
  for (const auto& [name, entry] : files) {
    if (!entries.emplace(name, entry).second) {
      return BadInput("{}{} is a folder, so no file can have that path.", prefix, name);
    }
  }
  return AddTree(repository, entries);
}

// Builds a tree of the files for rename detection. Empty files are left out, since they all match
// each other.
absl::Status LoadRenameCandidates(Repository& repository, const Entries& files, Tree& tree) {
  Updates candidates;
  for (const auto& [path, entry] : files) {
    if (entry.id != kEmptyBlob) candidates.emplace(path, entry);
  }
  ASSIGN_OR_RETURN(const Id id, UpdateTree(repository, kEmptyTree, candidates));
  return Load(repository, id, tree);
}

}  // namespace

absl::StatusOr<Entries> ListTree(const Repository& repository, const Id& tree) {
  Folder folder;
  RETURN_IF_ERROR(folder.Read(repository, tree));
  Entries entries;
  for (const auto& [name, entry] : folder.items()) {
    entries.emplace_hint(entries.end(), name, ToEntry(entry));
  }
  return entries;
}

absl::StatusOr<Entries> ListFiles(const Repository& repository, const Id& tree) {
  ASSIGN_OR_RETURN(const auto changes, Compare(repository, kEmptyTree, tree));
  Entries files;
  for (const auto& [path, change] : changes) files.emplace_hint(files.end(), path, *change.after);
  return files;
}

absl::StatusOr<std::optional<Entry>> FindChild(const Repository& repository, const Id& tree,
                                               std::string_view name) {
  Tree folder;
  RETURN_IF_ERROR(Load(repository, tree, folder));
  const git_tree_entry* entry = git_tree_entry_byname(folder.get(), std::string(name).c_str());
  if (entry == nullptr) return std::nullopt;
  return ToEntry(entry);
}

absl::StatusOr<std::optional<Entry>> FindFile(const Repository& repository, const Id& tree,
                                              std::string_view path) {
  // Look up one component at a time, to tell a missing path from a tree object that the clone
  // lacks.
  std::optional<Entry> found = Entry{Mode::kFolder, tree};
  for (const std::string_view name : Split(path, '/')) {
    if (!IsFolder(found) || !IsAllowedName(name)) return std::nullopt;
    ASSIGN_OR_RETURN(found, FindChild(repository, found->id, name));
  }
  return AsFile(found);
}

absl::StatusOr<Changes> Compare(const Repository& repository, const Id& before, const Id& after) {
  Comparison comparison(repository);
  RETURN_IF_ERROR(comparison.Add("", before, after, 0));
  return comparison.Take();
}

absl::StatusOr<Id> UpdateTree(Repository& repository, const Id& tree, const Updates& updates) {
  if (updates.empty()) return tree;
  for (const auto& [path, entry] : updates) {
    const std::vector<std::string_view> names = Split(path, '/');
    if (std::ssize(names) > kMaxDepth || !std::ranges::all_of(names, IsAllowedName)) {
      return BadInput("'{}' is not a path within the repository.", Truncate(path, 200));
    }
  }
  return UpdateFolder(repository, tree, updates, "");
}

absl::StatusOr<std::map<std::string, std::string>> FindRenames(Repository& repository,
                                                               const Entries& removed,
                                                               const Entries& added) {
  std::map<std::string, std::string> renames;
  if (removed.empty() || added.empty()) return renames;
  Tree from;
  Tree to;
  RETURN_IF_ERROR(LoadRenameCandidates(repository, removed, from));
  RETURN_IF_ERROR(LoadRenameCandidates(repository, added, to));

  Owned<git_diff, git_diff_free> diff;
  RETURN_IF_ERROR(
      Check(git_diff_tree_to_tree(diff.out(), repository.raw(), from.get(), to.get(), nullptr),
            "compare trees"));
  git_diff_find_options options = GIT_DIFF_FIND_OPTIONS_INIT;
  options.flags = GIT_DIFF_FIND_RENAMES;
  // libgit2 silently stops detecting renames beyond this limit.
  options.rename_limit = std::numeric_limits<int32_t>::max();
  RETURN_IF_ERROR(Check(git_diff_find_similar(diff.get(), &options), "find renamed files"));

  for (std::size_t index = 0; index < git_diff_num_deltas(diff.get()); ++index) {
    const git_diff_delta& delta = *git_diff_get_delta(diff.get(), index);
    if (delta.status == GIT_DELTA_RENAMED) renames[delta.old_file.path] = delta.new_file.path;
  }
  return renames;
}

bool IsAllowedName(std::string_view name) {
  constexpr std::string_view kSlashOrNul("/\0", 2);
  return !name.empty() && name != "." && name != ".." &&
         name.find_first_of(kSlashOrNul) == std::string_view::npos &&
         !absl::EqualsIgnoreCase({name.data(), name.size()}, ".git");
}

}  // namespace faultline::git
