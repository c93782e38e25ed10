#include "runner/git/status.h"

#include "runner/git/libgit2.h"

namespace faultline::git {

absl::Status Ignore(Repository& repository, const std::string& rules) {
  return Check(git_ignore_add_rule(repository.raw(), rules.c_str()), "add rules to ignore files");
}

bool IsIgnored(const Repository& repository, const std::string& path) {
  int ignored = 0;
  return git_ignore_path_is_ignored(&ignored, repository.raw(), path.c_str()) == 0 && ignored != 0;
}

absl::StatusOr<std::map<std::string, Tracked>> ListUncommitted(const Repository& repository,
                                                               const Id& tree) {
  const git_oid oid = ToOid(tree);
  Owned<git_tree, git_tree_free> loaded;
  RETURN_IF_ERROR(Check(git_tree_lookup(loaded.out(), repository.raw(), &oid), "read a folder"));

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
