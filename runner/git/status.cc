#include "runner/git/status.h"

#include <git2/sys/repository.h>

#include "runner/git/libgit2.h"

namespace faultline::git {
namespace {

// libgit2 cannot read a split or a sparse index. The tree then says what is tracked.
absl::Status ProvideIndex(Repository& repository, const git_tree* tree) {
  Owned<git_index, git_index_free> index;
  if (git_repository_index(index.out(), repository.raw()) == 0) return absl::OkStatus();
  RETURN_IF_ERROR(Check(git_index_new(index.out()), "create an index"));
  RETURN_IF_ERROR(Check(git_index_read_tree(index.get(), tree), "fill an index"));
  return Check(git_repository_set_index(repository.raw(), index.get()), "use an index");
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
  RETURN_IF_ERROR(ProvideIndex(repository, loaded.get()));

  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS;
  options.ignore_submodules = GIT_SUBMODULE_IGNORE_DIRTY;
  Owned<git_diff, git_diff_free> diff;
  RETURN_IF_ERROR(Check(
      git_diff_tree_to_workdir_with_index(diff.out(), repository.raw(), loaded.get(), &options),
      "compare the working tree with its commit"));

  std::map<std::string, Tracked> paths;
  for (std::size_t index = 0; index < git_diff_num_deltas(diff.get()); ++index) {
    const git_diff_delta& delta = *git_diff_get_delta(diff.get(), index);
    paths.emplace(delta.new_file.path,
                  delta.status == GIT_DELTA_UNTRACKED ? Tracked::kNo : Tracked::kYes);
  }
  return paths;
}

}  // namespace faultline::git
