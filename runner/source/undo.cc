#include "runner/source/undo.h"

#include <algorithm>
#include <map>
#include <optional>

#include "runner/ecosystems/languages.h"
#include "runner/git/lines.h"

namespace faultline::runner {
namespace {

struct Version {
  std::string path;
  // Unset: there is no such file.
  std::optional<git::Entry> entry;
};

// One file through time, under whatever names it had.
struct Lineage {
  Version before;
  Version fix;
  Version today;
};

// Joins a file that the fix removed to the one that it added in its place.
absl::Status FollowRenamesInTheFix(git::Repository& repository, std::vector<Lineage>& files) {
  git::Entries removed;
  git::Entries added;
  for (const Lineage& file : files) {
    if (!file.fix.entry) removed.emplace(file.before.path, *file.before.entry);
    if (!file.before.entry) added.emplace(file.fix.path, *file.fix.entry);
  }
  ASSIGN_OR_RETURN(const auto renames, git::FindRenames(repository, removed, added));
  for (const auto& [from, to] : renames) {
    std::erase_if(files, [&](const Lineage& file) { return file.fix.path == from; });
    for (Lineage& file : files) {
      if (file.fix.path == to) file.before = {from, removed.at(from)};
    }
  }
  return absl::OkStatus();
}

// Only the fix's own files are looked for, so the cost does not grow with all that has moved since.
absl::Status FollowLaterRenames(git::Repository& repository, const git::Id& fix_tree,
                                const git::Id& tree, std::vector<Lineage>& files) {
  git::Entries gone;
  for (const Lineage& file : files) {
    if (file.fix.entry && !file.today.entry) gone.emplace(file.fix.path, *file.fix.entry);
  }
  if (gone.empty()) return absl::OkStatus();

  ASSIGN_OR_RETURN(const auto changes, git::Compare(repository, fix_tree, tree));
  git::Entries added;
  for (const auto& [path, change] : changes) {
    if (!change.before) added.emplace(path, *change.after);
  }
  ASSIGN_OR_RETURN(const auto renames, git::FindRenames(repository, gone, added));
  for (Lineage& file : files) {
    if (const auto rename = renames.find(file.fix.path); rename != renames.end()) {
      file.today = {rename->second, added.at(rename->second)};
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Lineage>> Trace(Source& source, const git::Id& tree,
                                           const v1::UndoFix& undo) {
  git::Repository& repository = source.git();
  ASSIGN_OR_RETURN(const git::Commit before, source.Resolve(undo.before_commit()));
  ASSIGN_OR_RETURN(const git::Commit fix, source.Resolve(undo.fix_commit()));
  std::vector<Lineage> files;
  for (const std::string& path : undo.source_files()) {
    Lineage file = {.before = {path}, .fix = {path}, .today = {path}};
    ASSIGN_OR_RETURN(file.before.entry, git::FindFile(repository, before.tree, path));
    ASSIGN_OR_RETURN(file.fix.entry, git::FindFile(repository, fix.tree, path));
    ASSIGN_OR_RETURN(file.today.entry, git::FindFile(repository, tree, path));
    if (file.before.entry != file.fix.entry) files.push_back(std::move(file));
  }
  RETURN_IF_ERROR(FollowRenamesInTheFix(repository, files));
  RETURN_IF_ERROR(FollowLaterRenames(repository, fix.tree, tree, files));
  return files;
}

bool IsFile(const Version& version) {
  return version.entry && version.entry->is_file();
}

// Nothing on a conflict.
absl::StatusOr<std::optional<git::Entry>> MergeContent(git::Repository& repository,
                                                       const Lineage& file) {
  ASSIGN_OR_RETURN(std::string before, repository.ReadBlob(file.before.entry->id));
  ASSIGN_OR_RETURN(std::string fix, repository.ReadBlob(file.fix.entry->id));
  ASSIGN_OR_RETURN(const std::string today, repository.ReadBlob(file.today.entry->id));
  before = ReplaceInlineTests(file.today.path, before, today);
  fix = ReplaceInlineTests(file.today.path, fix, today);
  ASSIGN_OR_RETURN(const std::optional<std::string> merged, git::MergeLines(fix, today, before));
  if (!merged) return std::nullopt;

  git::Entry entry = *file.today.entry;
  if (entry.mode == file.fix.entry->mode) entry.mode = file.before.entry->mode;
  ASSIGN_OR_RETURN(entry.id, repository.AddBlob(*merged));
  return entry;
}

// What becomes of today's file. Nothing on a conflict.
absl::StatusOr<std::optional<Version>> MergeFile(git::Repository& repository, const Lineage& file) {
  // A later name wins over the one that the fix took away.
  const std::string& path = file.today.path == file.fix.path ? file.before.path : file.today.path;
  if (IsFile(file.before) && IsFile(file.fix) && IsFile(file.today)) {
    ASSIGN_OR_RETURN(std::optional<git::Entry> entry, MergeContent(repository, file));
    if (!entry) return std::nullopt;
    return Version{path, std::move(entry)};
  }
  if (file.today.entry == file.fix.entry) return Version{path, file.before.entry};
  if (file.today.entry == file.before.entry) return file.today;
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Undoing> UndoOn(Source& source, const git::Id& tree, const v1::UndoFix& undo) {
  ASSIGN_OR_RETURN(const std::vector<Lineage> files, Trace(source, tree, undo));
  Undoing undoing;
  for (const Lineage& file : files) {
    ASSIGN_OR_RETURN(const std::optional<Version> undone, MergeFile(source.git(), file));
    const bool moves = undone && undone->path != file.today.path;
    std::optional<git::Entry> in_the_way;
    if (moves) {
      ASSIGN_OR_RETURN(in_the_way, git::FindFile(source.git(), tree, undone->path));
    }
    if (!undone || in_the_way) {
      undoing.conflicts.push_back(file.today.path);
    } else if (moves || undone->entry != file.today.entry) {
      undoing.updates[file.today.path] = std::nullopt;
      undoing.updates[undone->path] = undone->entry;
    }
  }

  // A file to be restored may have a folder at its path by now, or a file at its folder's.
  const absl::Status fits = git::UpdateTree(source.git(), tree, undoing.updates).status();
  if (!absl::IsInvalidArgument(fits)) RETURN_IF_ERROR(fits);
  if (!fits.ok()) {
    for (const auto& [path, entry] : undoing.updates) undoing.conflicts.push_back(path);
  }
  std::ranges::sort(undoing.conflicts);
  return undoing;
}

}  // namespace faultline::runner
