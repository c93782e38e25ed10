#include "runner/source/undo.h"

#include <algorithm>
#include <map>
#include <optional>

#include "runner/ecosystems/languages.h"
#include "runner/git/lines.h"

namespace faultline::runner {
namespace {

// A file's path and entry in one tree.
struct Version {
  std::string path;
  // This is nullopt if the file does not exist.
  std::optional<git::Entry> entry;
};

// The versions of one file before the fix, in the fix and in the current tree. Their paths may
// differ.
struct FileHistory {
  Version before;
  Version fix;
  Version current;
};

// If the fix renamed a file, `files` has one entry for the removed path and one for the added path.
// Combines each such pair into one entry.
absl::Status FollowRenamesInTheFix(git::Repository& repository, std::vector<FileHistory>& files) {
  git::Entries removed;
  git::Entries added;
  for (const FileHistory& file : files) {
    if (!file.fix.entry) removed.emplace(file.before.path, *file.before.entry);
    if (!file.before.entry) added.emplace(file.fix.path, *file.fix.entry);
  }
  ASSIGN_OR_RETURN(const auto renames, git::FindRenames(repository, removed, added));
  for (const auto& [from, to] : renames) {
    std::erase_if(files, [&](const FileHistory& file) { return file.fix.path == from; });
    for (FileHistory& file : files) {
      if (file.fix.path == to) file.before = {from, removed.at(from)};
    }
  }
  return absl::OkStatus();
}

// Finds the current paths of files renamed after the fix. Only the fix's files are searched for, so
// other renames cost nothing.
absl::Status FollowLaterRenames(git::Repository& repository, const git::Id& fix_tree,
                                const git::Id& tree, std::vector<FileHistory>& files) {
  git::Entries removed;
  for (const FileHistory& file : files) {
    if (file.fix.entry && !file.current.entry) removed.emplace(file.fix.path, *file.fix.entry);
  }
  if (removed.empty()) return absl::OkStatus();

  ASSIGN_OR_RETURN(const auto changes, git::Compare(repository, fix_tree, tree));
  git::Entries added;
  for (const auto& [path, change] : changes) {
    if (!change.before) added.emplace(path, *change.after);
  }
  ASSIGN_OR_RETURN(const auto renames, git::FindRenames(repository, removed, added));
  for (FileHistory& file : files) {
    if (const auto rename = renames.find(file.fix.path); rename != renames.end()) {
      file.current = {rename->second, added.at(rename->second)};
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<FileHistory>> FindFileHistories(SourceRepository& source,
                                                           const git::Id& tree,
                                                           const v1::UndoFix& undo) {
  git::Repository& repository = source.git();
  ASSIGN_OR_RETURN(const git::Commit before, source.Resolve(undo.before_commit()));
  ASSIGN_OR_RETURN(const git::Commit fix, source.Resolve(undo.fix_commit()));
  std::vector<FileHistory> files;
  for (const std::string& path : undo.source_files()) {
    FileHistory file = {.before = {path}, .fix = {path}, .current = {path}};
    ASSIGN_OR_RETURN(file.before.entry, git::FindFile(repository, before.tree, path));
    ASSIGN_OR_RETURN(file.fix.entry, git::FindFile(repository, fix.tree, path));
    ASSIGN_OR_RETURN(file.current.entry, git::FindFile(repository, tree, path));
    if (file.before.entry != file.fix.entry) files.push_back(std::move(file));
  }
  RETURN_IF_ERROR(FollowRenamesInTheFix(repository, files));
  RETURN_IF_ERROR(FollowLaterRenames(repository, fix.tree, tree, files));
  return files;
}

bool IsFile(const Version& version) {
  return version.entry && version.entry->is_file();
}

// Returns the file with the fix undone, or nullopt on a conflict.
absl::StatusOr<std::optional<git::Entry>> MergeContent(git::Repository& repository,
                                                       const FileHistory& file) {
  ASSIGN_OR_RETURN(std::string before, repository.ReadBlob(file.before.entry->id));
  ASSIGN_OR_RETURN(std::string fix, repository.ReadBlob(file.fix.entry->id));
  ASSIGN_OR_RETURN(const std::string current, repository.ReadBlob(file.current.entry->id));
  // A source file may also hold tests, which must not be undone. Give both old versions the current
  // file's tests, so that the merge finds no change in them.
  before = ReplaceInlineTests(file.current.path, before, current);
  fix = ReplaceInlineTests(file.current.path, fix, current);
  ASSIGN_OR_RETURN(const std::optional<std::string> merged, git::MergeLines(fix, current, before));
  if (!merged) return std::nullopt;

  git::Entry entry = *file.current.entry;
  if (entry.mode == file.fix.entry->mode) entry.mode = file.before.entry->mode;
  ASSIGN_OR_RETURN(entry.id, repository.AddBlob(*merged));
  return entry;
}

// Returns what the current file becomes when the fix is undone, or nullopt on a conflict.
absl::StatusOr<std::optional<Version>> MergeFile(git::Repository& repository,
                                                 const FileHistory& file) {
  // A rename after the fix is kept. A rename by the fix is undone.
  const std::string& path =
      file.current.path == file.fix.path ? file.before.path : file.current.path;
  if (IsFile(file.before) && IsFile(file.fix) && IsFile(file.current)) {
    ASSIGN_OR_RETURN(std::optional<git::Entry> entry, MergeContent(repository, file));
    if (!entry) return std::nullopt;
    return Version{path, std::move(entry)};
  }
  if (file.current.entry == file.fix.entry) return Version{path, file.before.entry};
  if (file.current.entry == file.before.entry) return file.current;
  return std::nullopt;
}

}  // namespace

absl::StatusOr<UndoPlan> PlanUndo(SourceRepository& source, const git::Id& tree,
                                  const v1::UndoFix& undo) {
  ASSIGN_OR_RETURN(const std::vector<FileHistory> files, FindFileHistories(source, tree, undo));
  UndoPlan plan;
  for (const FileHistory& file : files) {
    ASSIGN_OR_RETURN(const std::optional<Version> undone, MergeFile(source.git(), file));
    const bool moves = undone && undone->path != file.current.path;
    std::optional<git::Entry> in_the_way;
    if (moves) {
      ASSIGN_OR_RETURN(in_the_way, git::FindFile(source.git(), tree, undone->path));
    }
    if (!undone || in_the_way) {
      plan.conflicts.push_back(file.current.path);
    } else if (moves || undone->entry != file.current.entry) {
      plan.updates[file.current.path] = std::nullopt;
      plan.updates[undone->path] = undone->entry;
    }
  }

  // A file to be restored may now conflict with a folder at its path, or with a file at a parent's
  // path.
  const absl::Status applied = git::UpdateTree(source.git(), tree, plan.updates).status();
  if (!absl::IsInvalidArgument(applied)) RETURN_IF_ERROR(applied);
  if (!applied.ok()) {
    for (const auto& [path, entry] : plan.updates) plan.conflicts.push_back(path);
  }
  std::ranges::sort(plan.conflicts);
  return plan;
}

}  // namespace faultline::runner
