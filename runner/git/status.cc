#include "runner/git/status.h"

#include <git2/sys/repository.h>

#include <optional>

#include "common/text.h"
#include "runner/git/lfs_pointer.h"
#include "runner/git/libgit2.h"
#include "runner/git/sparse.h"

namespace faultline::git {
namespace {

// Fills an index from a tree, to replace a split or sparse index, which libgit2 cannot read.
absl::Status ReadTreeIntoIndex(Repository& repository, const git_tree* tree,
                               Owned<git_index, git_index_free>& index) {
  RETURN_IF_ERROR(Check(git_index_new(index.out()), "create an index"));
  RETURN_IF_ERROR(Check(git_index_read_tree(index.get(), tree), "fill an index"));
  return Check(git_repository_set_index(repository.raw(), index.get()), "use an index");
}

// Returns the cone (the folders that a sparse checkout includes), or nullopt unless the index is
// sparse. An empty "sdir" extension in the index file marks it as sparse.
std::optional<SparseCone> ConeOfSparseIndex(const Repository& repository) {
  constexpr std::string_view kExtension("sdir\0\0\0\0", 8);
  const fs::path& folder = repository.git_folder();
  if (!Contains(ReadFile(folder / "index").value_or(""), kExtension)) return std::nullopt;
  return SparseCone(ReadFile(folder / "info/sparse-checkout").value_or(""));
}

bool SkipsWorkTree(git_index* index, const char* path) {
  const git_index_entry* entry = git_index_get_bypath(index, path, /*stage=*/0);
  return entry != nullptr && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
}

// Returns true if a file that is reported as modified just holds the content that its committed Git
// LFS pointer stands for. libgit2 does not run the LFS filter, so it reports such a file as
// changed.
bool IsContentOfPointer(const Repository& repository, const git_diff_delta& delta) {
  if (delta.status != GIT_DELTA_MODIFIED || delta.old_file.mode != delta.new_file.mode)
    return false;
  const Entry committed = {static_cast<Mode>(delta.old_file.mode), ToId(&delta.old_file.id)};
  const auto pointer = ReadLfsPointer(repository, committed).value_or(std::nullopt);
  return pointer && pointer->Matches(repository.work_tree() / delta.new_file.path);
}

}  // namespace

absl::Status Ignore(Repository& repository, const std::string& rules) {
  return Check(git_ignore_add_rule(repository.raw(), rules.c_str()), "add rules to ignore files");
}

bool IsIgnored(const Repository& repository, const std::string& path) {
  int ignored = 0;
  return git_ignore_path_is_ignored(&ignored, repository.raw(), path.c_str()) == 0 && ignored != 0;
}

absl::StatusOr<std::map<std::string, Tracked>> ListUncommitted(Repository& repository,
                                                               const Id& tree) {
  const git_oid oid = ToOid(tree);
  Owned<git_tree, git_tree_free> loaded;
  RETURN_IF_ERROR(Check(git_tree_lookup(loaded.out(), repository.raw(), &oid), "read a folder"));
  Owned<git_index, git_index_free> index;
  std::optional<SparseCone> cone;
  if (git_repository_index(index.out(), repository.raw()) < 0) {
    RETURN_IF_ERROR(ReadTreeIntoIndex(repository, loaded.get(), index));
    cone = ConeOfSparseIndex(repository);
  }

  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS;
  options.ignore_submodules = GIT_SUBMODULE_IGNORE_DIRTY;
  Owned<git_diff, git_diff_free> diff;
  RETURN_IF_ERROR(Check(
      git_diff_tree_to_workdir_with_index(diff.out(), repository.raw(), loaded.get(), &options),
      "compare the working tree with its commit"));

  std::map<std::string, Tracked> paths;
  for (std::size_t number = 0; number < git_diff_num_deltas(diff.get()); ++number) {
    const git_diff_delta& delta = *git_diff_get_delta(diff.get(), number);
    const char* path = delta.new_file.path;
    const bool left_out = delta.status == GIT_DELTA_DELETED &&
                          (cone ? !cone->Contains(path) : SkipsWorkTree(index.get(), path));
    if (left_out || IsContentOfPointer(repository, delta)) continue;
    paths.emplace(path, delta.status == GIT_DELTA_UNTRACKED ? Tracked::kNo : Tracked::kYes);
  }
  return paths;
}

}  // namespace faultline::git
