#include "runner/source/rename_tracker.h"

namespace faultline::runner {

absl::StatusOr<std::optional<git::Id>> RenameTracker::TreeOf(const std::string& commit) {
  if (const auto known = trees_.find(commit); known != trees_.end()) return known->second;
  const absl::StatusOr<git::Commit> found = source_.Resolve(commit);
  if (!absl::IsInvalidArgument(found.status())) RETURN_IF_ERROR(found.status());
  return trees_[commit] = found.ok() ? std::optional(found->tree) : std::nullopt;
}

absl::StatusOr<std::optional<git::Entry>> RenameTracker::FileIn(const std::string& commit,
                                                                const std::string& path) {
  ASSIGN_OR_RETURN(const std::optional<git::Id> tree, TreeOf(commit));
  if (!tree) return std::nullopt;
  return git::FindFile(source_.git(), *tree, path);
}

absl::StatusOr<std::optional<std::string>> RenameTracker::Find(const std::string& commit,
                                                               const std::string& path) {
  if (current_files_.contains(path)) return path;
  ASSIGN_OR_RETURN(const std::optional<git::Entry> file, FileIn(commit, path));
  if (!file) return std::nullopt;
  const std::pair key(path, file->id);
  if (!renames_.contains(key)) {
    ASSIGN_OR_RETURN(renames_[key], Search(*trees_.at(commit), path, *file));
  }
  return renames_.at(key);
}

absl::StatusOr<std::optional<std::string>> RenameTracker::Search(const git::Id& tree,
                                                                 const std::string& path,
                                                                 const git::Entry& file) {
  ASSIGN_OR_RETURN(const git::Entries old_files, git::ListFiles(source_.git(), tree));
  git::Entries added;
  git::Entries same_name;
  const fs::path name = fs::path(path).filename();
  for (const auto& [other, entry] : current_files_) {
    if (old_files.contains(other)) continue;
    (fs::path(other).filename() == name ? same_name : added).emplace(other, entry);
  }
  // Try files with the same name first. Most moves keep the name, so few files have to be read.
  for (const git::Entries* candidates : {&same_name, &added}) {
    ASSIGN_OR_RETURN(const auto renames,
                     git::FindRenames(source_.git(), {{path, file}}, *candidates));
    if (!renames.empty()) return renames.begin()->second;
  }
  return std::nullopt;
}

}  // namespace faultline::runner
