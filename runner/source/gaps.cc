#include "runner/source/gaps.h"

#include "common/text.h"
#include "runner/source/contents.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxPointerBytes = 1024;
constexpr std::string_view kPointerStart = "version https://git-lfs.github.com/spec/";

absl::StatusOr<bool> UsesLfs(const git::Repository& repository, const git::Entries& files) {
  for (const auto& [path, entry] : files) {
    if (path != ".gitattributes" && !path.ends_with("/.gitattributes")) continue;
    ASSIGN_OR_RETURN(const std::string attributes, ContentOf(repository, entry));
    if (Contains(attributes, "filter=lfs")) return true;
  }
  return false;
}

absl::StatusOr<std::vector<std::string>> FindLfsPointers(const git::Repository& repository,
                                                         const git::Entries& files) {
  std::vector<std::string> pointers;
  ASSIGN_OR_RETURN(const bool uses_lfs, UsesLfs(repository, files));
  if (!uses_lfs) return pointers;
  for (const auto& [path, entry] : files) {
    if (!entry.is_file()) continue;
    ASSIGN_OR_RETURN(const std::size_t size, repository.SizeOf(entry.id));
    if (size > kMaxPointerBytes) continue;
    ASSIGN_OR_RETURN(const std::string content, repository.ReadBlob(entry.id));
    if (content.starts_with(kPointerStart)) pointers.push_back(path);
  }
  return pointers;
}

absl::Status RequireAllBlobs(const git::Repository& repository, const git::Entries& files) {
  if (!repository.partial()) return absl::OkStatus();
  for (const auto& [path, entry] : files) {
    if (entry.mode != git::Mode::kSubmodule && !repository.Has(entry.id)) {
      return Error(absl::StatusCode::kNotFound, "a version of {} is missing", path);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Gaps> FindGaps(Source& source, SubmoduleFinder& finder, const git::Id& tree,
                              const git::Entries& files) {
  RETURN_IF_ERROR(RequireAllBlobs(source.git(), files));
  Gaps gaps;
  ASSIGN_OR_RETURN(gaps.lfs_files, FindLfsPointers(source.git(), files));

  for (const auto& [path, entry] : files) {
    if (entry.mode == git::Mode::kSubmodule) {
      gaps.empty_submodules[path] = ".gitmodules does not list it.";
    }
  }
  ASSIGN_OR_RETURN(const std::vector<Submodule> submodules, finder.Find(source, tree));
  for (const Submodule& submodule : submodules) {
    gaps.empty_submodules.erase(submodule.path);
    if (!submodule.source) gaps.empty_submodules[submodule.path] = submodule.problem;
  }
  return gaps;
}

std::vector<std::string> WarnOf(const Gaps& gaps) {
  std::vector<std::string> warnings;
  if (!gaps.lfs_files.empty()) {
    warnings.push_back(
        fmt::format("Git LFS content is not fetched, so tests see only a pointer in place of {}.",
                    ListSome(gaps.lfs_files)));
  }
  if (!gaps.empty_submodules.empty()) {
    std::vector<std::string> paths;
    paths.reserve(gaps.empty_submodules.size());
    for (const auto& [path, problem] : gaps.empty_submodules) paths.push_back(path);
    warnings.push_back(fmt::format(
        "Tests see an empty folder in place of the submodule {}; `git submodule update --init "
        "--recursive` mends that in a clone. {}: {}",
        ListSome(paths), paths.front(), gaps.empty_submodules.begin()->second));
  }
  return warnings;
}

absl::Status RequireVisible(const std::map<std::string, git::Change>& changes, const Gaps& gaps) {
  for (const std::string& path : gaps.lfs_files) {
    if (!changes.contains(path)) continue;
    return BadInput(
        "The fix changes {}, which is kept in Git LFS. Faultline does not fetch LFS content, so no "
        "run could see that change. Commit the file to git itself.",
        path);
  }
  for (const auto& [path, problem] : gaps.empty_submodules) {
    if (!changes.contains(path)) continue;
    return BadInput(
        "The fix changes the submodule {}, and one of its two commits cannot be had. In a clone, "
        "run `git submodule update --init --recursive`, and `git fetch` in the submodule. {}",
        path, problem);
  }
  return absl::OkStatus();
}

}  // namespace faultline::runner
