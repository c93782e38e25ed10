#include "cli/workspace/snapshot.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "common/limits.h"
#include "common/text.h"
#include "runner/ecosystems/hosts.h"
#include "runner/git/amend.h"
#include "runner/git/packs.h"
#include "runner/git/status.h"
#include "runner/git/trees.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kMaxUntrackedFileBytes = 16 * kMebibyte;
constexpr std::size_t kMaxChangedBytes = 256 * kMebibyte;

// Returns ignore rules for dependency and cache folders, which are excluded even without a
// .gitignore.
std::string NeverSourceRules() {
  std::string rules;
  for (const std::string_view name :
       runner::AllNames(&runner::HostConventions::never_source_folders)) {
    rules.append(name).push_back('\n');
  }
  return rules;
}

// Opens the repository whose work tree contains `folder`. If there is none, or it ignores the
// folder, uses a temporary repository in `scratch` with `folder` as its work tree.
absl::StatusOr<git::Repository> OpenAround(const fs::path& folder, const fs::path& scratch) {
  absl::StatusOr<git::Repository> found = git::Repository::Discover(folder);
  if (found.ok() && !found->work_tree().empty()) {
    const fs::path inner = folder.lexically_relative(found->work_tree());
    if (inner == "." || (*inner.begin() != ".." && !git::IsIgnored(*found, inner))) return found;
  }
  return git::Repository::ForPlainFolder(folder, scratch);
}

// Returns nullopt where git would record nothing, as for a missing path or a socket.
absl::StatusOr<std::optional<git::Entry>> ReadEntry(git::Repository& repository,
                                                    const std::string& name, git::Tracked tracked) {
  const fs::path path = repository.work_tree() / name;
  std::error_code ignored;
  // A parent folder may have been replaced by a symbolic link, whose target is not part of the
  // project.
  if (fs::canonical(path.parent_path(), ignored) != path.parent_path()) return std::nullopt;

  const fs::file_status status = fs::symlink_status(path, ignored);
  // A tracked path that is a folder is a submodule, or a file that a folder has replaced.
  if (fs::is_directory(status) && tracked == git::Tracked::kYes) {
    const absl::StatusOr<git::Repository> submodule = git::Repository::Open(path);
    if (!submodule.ok()) return std::nullopt;
    ASSIGN_OR_RETURN(git::Id commit, submodule->Resolve("HEAD"));
    return git::Entry{git::Mode::kSubmodule, std::move(commit)};
  }
  if (fs::is_symlink(status)) {
    ASSIGN_OR_RETURN(git::Id target, repository.AddBlob(fs::read_symlink(path, ignored).string()));
    return git::Entry{git::Mode::kLink, std::move(target)};
  }
  if (!fs::is_regular_file(status)) return std::nullopt;

  const absl::StatusOr<std::string> content = ReadFile(path, kMaxChangedBytes);
  if (!content.ok()) return BadInput("{}", MessageOf(content.status()));
  ASSIGN_OR_RETURN(git::Id blob, repository.AddBlob(*content));
  const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  return git::Entry{executable ? git::Mode::kExecutable : git::Mode::kRegular, std::move(blob)};
}

// Finds a work tree's uncommitted changes, and applies them to a git tree.
class Changes {
 public:
  Changes(git::Repository& repository, Snapshot& snapshot)
      : repository_(repository), snapshot_(snapshot) {}

  absl::Status Find(const git::Id& base, const std::set<fs::path>& needed) {
    RETURN_IF_ERROR(git::Ignore(repository_, NeverSourceRules().c_str()));
    ASSIGN_OR_RETURN(paths_, git::ListUncommitted(repository_, base));
    LeaveOutVirtualEnvironments();
    for (const fs::path& file : needed) {
      ASSIGN_OR_RETURN(const bool in_submodule, IsInSubmodule(base, file));
      if (in_submodule) {
        snapshot_.missing.insert(file);
      } else {
        paths_[file.lexically_relative(snapshot_.root)] = git::Tracked::kYes;
      }
    }
    LeaveOutLargeUntrackedFiles();
    std::size_t bytes = 0;
    for (const auto& [path, tracked] : paths_) bytes += SizeOf(path);
    return bytes > kMaxChangedBytes ? TooLarge() : absl::OkStatus();
  }

  absl::StatusOr<git::Id> ApplyTo(const git::Id& base) {
    git::Updates updates;
    for (const auto& [path, tracked] : paths_) {
      // An untracked repository within this one is listed as a folder.
      if (path.ends_with('/')) continue;
      ASSIGN_OR_RETURN(updates[path], ReadEntry(repository_, path, tracked));
    }
    return git::UpdateTree(repository_, base, updates);
  }

  absl::Status TooLarge() const {
    std::vector<std::string> largest;
    largest.reserve(paths_.size());
    for (const auto& [path, tracked] : paths_) largest.push_back(path);
    std::ranges::sort(largest, std::greater(),
                      [&](const std::string& path) { return SizeOf(path); });
    return BadInput(
        "The uncommitted files are past the limit of {} MiB, or {} MiB once compressed. Commit "
        "some, or list them in .gitignore. The largest are {}.",
        kMaxChangedBytes / kMebibyte, kMaxUploadBytes / kMebibyte, SummarizeList(largest));
  }

 private:
  absl::StatusOr<bool> IsInSubmodule(const git::Id& base, const fs::path& file) const {
    for (fs::path folder = file.lexically_relative(snapshot_.root).parent_path(); !folder.empty();
         folder = folder.parent_path()) {
      ASSIGN_OR_RETURN(const auto entry, git::FindFile(repository_, base, folder.string()));
      if ((entry && entry->mode == git::Mode::kSubmodule) ||
          Exists(snapshot_.root / folder / ".git")) {
        return true;
      }
    }
    return false;
  }

  std::size_t SizeOf(const std::string& path) const {
    std::error_code error;
    if (fs::is_symlink(snapshot_.root / path, error)) return 0;
    const std::size_t size = fs::file_size(snapshot_.root / path, error);
    return error ? 0 : size;
  }

  // A virtual environment can have any name, so it is recognized by a marker file in it.
  void LeaveOutVirtualEnvironments() {
    std::vector<std::string> folders;
    for (const auto& [path, tracked] : paths_) {
      const fs::path file = path;
      if (file.has_parent_path() &&
          runner::IsListed(file.filename().native(),
                           &runner::HostConventions::environment_markers)) {
        folders.push_back(file.parent_path() / "");
      }
    }
    for (const std::string& folder : folders) {
      std::erase_if(paths_, [&](const auto& item) {
        return item.second == git::Tracked::kNo && item.first.starts_with(folder);
      });
    }
  }

  void LeaveOutLargeUntrackedFiles() {
    std::vector<std::string> large;
    for (const auto& [path, tracked] : paths_) {
      if (tracked == git::Tracked::kNo && SizeOf(path) > kMaxUntrackedFileBytes) {
        large.push_back(path);
      }
    }
    if (large.empty()) return;
    for (const std::string& path : large) paths_.erase(path);
    snapshot_.warnings.push_back(fmt::format("Untracked files above {} MiB are left out: {}.",
                                             kMaxUntrackedFileBytes / kMebibyte,
                                             SummarizeList(large)));
  }

  git::Repository& repository_;
  Snapshot& snapshot_;
  std::map<std::string, git::Tracked> paths_;
};

}  // namespace

absl::StatusOr<Snapshot> TakeSnapshot(const fs::path& folder, const std::set<fs::path>& needed) {
  std::error_code ignored;
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create(fs::temp_directory_path(ignored)));
  ASSIGN_OR_RETURN(git::Repository repository, OpenAround(folder, scratch.path()));
  Snapshot snapshot = {.root = repository.work_tree(),
                       .head = repository.Resolve("HEAD").value_or("")};
  git::Id base = git::kEmptyTree;
  std::vector<git::Id> parents;
  if (!snapshot.head.empty()) {
    ASSIGN_OR_RETURN(const git::Commit head, repository.ReadCommit(snapshot.head));
    base = head.tree;
    parents.push_back(head.id);
  }

  Changes changes(repository, snapshot);
  RETURN_IF_ERROR(changes.Find(base, needed));
  ASSIGN_OR_RETURN(const git::Id tree, changes.ApplyTo(base));
  snapshot.commit = snapshot.head;
  if (tree == base) return snapshot;

  ASSIGN_OR_RETURN(snapshot.commit, repository.AddCommit(tree, parents, git::kSnapshotMessage));
  ASSIGN_OR_RETURN(const git::Commit commit, repository.ReadCommit(snapshot.commit));
  git::PackBuilder pack(repository);
  RETURN_IF_ERROR(pack.AddCommit(commit));
  ASSIGN_OR_RETURN(snapshot.pack, pack.Finish());
  if (snapshot.pack.size() > kMaxUploadBytes) return changes.TooLarge();
  return snapshot;
}

}  // namespace faultline::cli
