#include "runner/source/layer_writer.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "runner/git/attributes.h"

namespace faultline::runner {
namespace {

std::string PartName(const TreePart& part) {
  return fmt::format("{}:{}", part.spec.head, part.spec.tree);
}

// Adds the part's file at `path`, if there is one, to the files to write. `path` is relative to the
// outermost root.
absl::Status AddFile(const TreePart& part, const std::string& path, git::Changes& files) {
  if (!path.starts_with(part.folder)) return absl::OkStatus();
  const std::string inner = path.substr(part.folder.size());
  ASSIGN_OR_RETURN(const auto entry, git::FindFile(part.source->git(), part.spec.tree, inner));
  if (entry) files.emplace(inner, git::Change{entry, entry});
  return absl::OkStatus();
}

// Adds all the part's files within `folders` to the files to write.
absl::Status AddFolders(const TreePart& part, const std::vector<std::string>& folders,
                        git::Changes& files) {
  if (folders.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const git::Entries all, git::ListFiles(part.source->git(), part.spec.tree));
  for (const std::string& folder : folders) {
    for (auto file = all.lower_bound(folder); file != all.end() && file->first.starts_with(folder);
         ++file) {
      files.emplace(file->first, git::Change{file->second, file->second});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<absl::Time> ModificationTime(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return SystemError("examine " + path.string());
  return absl::TimeFromTimespec(status.st_mtim);
}

// Sets the modification time of the folder and of every folder beneath it.
absl::Status SetFolderTimes(const fs::path& folder, absl::Time time) {
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    if (!it->is_symlink(error) && it->is_directory(error)) {
      RETURN_IF_ERROR(git::SetModificationTime(it->path(), time));
    }
  }
  if (error) return SystemError("list " + folder.string(), error.value());
  return git::SetModificationTime(folder, time);
}

}  // namespace

std::string TreeName(const std::vector<TreePart>& parts, const TreeMetadata& metadata) {
  std::string name;
  for (const TreePart& part : parts) name += PartName(part) + " ";
  return name + metadata.Digest();
}

absl::StatusOr<LayerWriter> LayerWriter::Plan(const std::vector<TreePart>& parts, EditSteps steps,
                                              TreeLayers beneath) {
  LayerWriter writer;
  ASSIGN_OR_RETURN(writer.metadata_beneath_, ReadMetadata(beneath));
  writer.metadata_.steps = std::move(steps);
  writer.beneath_ = std::move(beneath);
  const std::vector<std::string> retimed =
      CompareSteps(writer.metadata_beneath_.steps, writer.metadata_.steps);
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const TreePart& part = parts[index];
    PartChanges& changes = writer.parts_.emplace_back(PartChanges{.part = &part});
    if (writer.beneath_.empty()) {
      ASSIGN_OR_RETURN(changes.files,
                       git::Compare(part.source->git(), git::kEmptyTree, part.spec.tree));
    } else {
      const std::string_view name_beneath = Split(writer.beneath_.back().name, ' ').at(index);
      ASSIGN_OR_RETURN(changes, writer.ComparePart(part, name_beneath, retimed));
    }
  }
  return writer;
}

absl::StatusOr<LayerWriter::PartChanges> LayerWriter::ComparePart(
    const TreePart& part, std::string_view name_beneath,
    const std::vector<std::string>& retimed) const {
  git::Repository& repository = part.source->git();
  PartChanges changes = {.part = &part, .has_new_commit = name_beneath != PartName(part)};
  if (changes.has_new_commit) {
    RETURN_IF_ERROR(git::ReadEditPacks(repository, FilesOf(beneath_).Within(part.folder)));
    const git::Id before(Split(name_beneath, ':').back());
    ASSIGN_OR_RETURN(changes.files, git::Compare(repository, before, part.spec.tree));
  }

  // A changed .gitattributes can change how any file beneath it is checked out, so its whole folder
  // is written again.
  std::vector<std::string> folders;
  for (const auto& [path, change] : changes.files) {
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    if (name == git::kAttributesFile) folders.push_back(path.substr(0, path.size() - name.size()));
  }
  // `retimed` lists the paths whose modification time differs from the layers beneath. If one is a
  // submodule that is or contains this part, all of the part's files are written again.
  for (const std::string& path : retimed) {
    if (part.folder.starts_with(path + "/")) folders.emplace_back();
    RETURN_IF_ERROR(AddFile(part, path, changes.files));
  }
  RETURN_IF_ERROR(AddFolders(part, folders, changes.files));
  return changes;
}

std::size_t LayerWriter::paths() const {
  std::size_t paths = 0;
  for (const PartChanges& changes : parts_) paths += changes.files.size();
  return paths;
}

absl::Status LayerWriter::FindLfsContent(LfsFinder& finder) {
  for (PartChanges& changes : parts_) RETURN_IF_ERROR(FindLfsContent(finder, changes));
  return absl::OkStatus();
}

absl::Status LayerWriter::FindLfsContent(LfsFinder& finder, PartChanges& changes) {
  const TreePart& part = *changes.part;
  git::Changes missing_beneath;
  for (const auto& [path, reason] : metadata_beneath_.missing_lfs_files) {
    RETURN_IF_ERROR(AddFile(part, path, missing_beneath));
  }
  git::Changes retried;
  for (const auto& [path, change] : missing_beneath) {
    if (changes.files.contains(path)) continue;
    if (metadata_beneath_.missing_lfs_files.at(part.folder + path) == MissingLfsReason::kTooLarge) {
      metadata_.missing_lfs_files[part.folder + path] = MissingLfsReason::kTooLarge;
      metadata_.lfs_errors[part.folder + path] = LfsTooLarge();
    } else {
      retried.emplace(path, change);
    }
  }

  changes.files.insert(retried.begin(), retried.end());
  ASSIGN_OR_RETURN(changes.lfs, finder.Find(*part.source, part.spec.tree, changes.files));
  for (const auto& [path, problem] : changes.lfs.missing_content) {
    metadata_.missing_lfs_files[part.folder + path] = changes.lfs.too_large.contains(path)
                                                          ? MissingLfsReason::kTooLarge
                                                          : MissingLfsReason::kUnavailable;
    metadata_.lfs_errors[part.folder + path] = problem;
    // The file is still missing, and a lower layer already has its placeholder.
    if (retried.contains(path)) changes.files.erase(path);
  }
  return absl::OkStatus();
}

absl::Status LayerWriter::Write(const fs::path& root) const {
  const SourceContext& context = parts_.front().part->source->context();
  // Unedited files all get the time `oldest`. An edited file is later by `step` times its number in
  // `metadata_.steps`, so that `make` rebuilds what depends on it. `step` is normally a second,
  // since some tools compare whole seconds. With `needs_fresh_tree` it is a millisecond, since even
  // the oldest file must then be newer than build output from the user's working copy, which may be
  // only a moment old.
  const absl::Duration step =
      context.task.needs_fresh_tree ? absl::Milliseconds(1) : absl::Seconds(1);
  const FolderStack beneath = FilesOf(beneath_);
  ASSIGN_OR_RETURN(absl::Time oldest,
                   ModificationTime(beneath_.empty() ? root : beneath.layers().front()));
  if (beneath_.empty()) oldest -= step * (kMaxEditSteps + 1);

  for (const PartChanges& changes : parts_) {
    if (!changes.has_new_commit && changes.files.empty()) continue;
    const TreePart& part = *changes.part;
    const git::Layer layer = {root / part.folder, beneath.Within(part.folder)};
    const auto time_of = [&](const std::string& path) {
      return oldest + step * StepOf(metadata_.steps, part.folder + path);
    };
    const git::WorkTreeSpec spec = {.tree = part.spec.tree,
                                    .changes = changes.files,
                                    .lfs_files = changes.lfs.files,
                                    .time_of = time_of,
                                    .max_bytes = context.cache.max_bytes()};
    ASSIGN_OR_RETURN(const git::IndexUpdates written,
                     git::WriteWorkTree(part.source->git(), spec, layer, context.task.stop));
    RETURN_IF_ERROR(git::WriteGitFolder(part.source->git(), part.spec, layer, written));
  }
  return SetFolderTimes(root, oldest);
}

}  // namespace faultline::runner
