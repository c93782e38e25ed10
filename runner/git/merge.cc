#include "runner/git/merge.h"

#include <git2/sys/merge.h>

#include <mutex>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "common/text.h"
#include "runner/git/ancestry.h"
#include "runner/git/libgit2.h"
#include "runner/task/errors.h"

namespace faultline::git {
namespace {

using Index = Owned<git_index, git_index_free>;

// This is the default of git's merge.renameLimit.
constexpr unsigned kRenameLimit = 7000;

git_merge_options Options() {
  // Unregister the built-in drivers. libgit2 merges a file with an unknown driver as plain text.
  static std::once_flag once;
  std::call_once(once, [] {
    git_merge_driver_unregister("union");
    git_merge_driver_unregister("binary");
  });
  git_merge_options options = GIT_MERGE_OPTIONS_INIT;
  options.target_limit = kRenameLimit;
  return options;
}

absl::StatusOr<std::vector<Id>> MergeBases(const Repository& repository, const Id& ours,
                                           const Id& theirs) {
  const git_oid our_oid = ToOid(ours);
  const git_oid their_oid = ToOid(theirs);
  git_oidarray found = {};
  const absl::Cleanup release = [&] { git_oidarray_dispose(&found); };
  const int code = git_merge_bases(&found, repository.raw(), &our_oid, &their_oid);
  if (code != GIT_ENOTFOUND) RETURN_IF_ERROR(Check(code, "find a merge base"));

  std::vector<Id> bases;
  bases.reserve(found.count);
  for (std::size_t index = 0; index < found.count; ++index)
    bases.push_back(ToId(found.ids + index));
  return bases;
}

// Finds the merge bases in a shallow clone, where libgit2's own search fails when it reaches a
// commit whose parents are missing.
absl::StatusOr<std::vector<Id>> VisibleMergeBases(const Repository& repository, const Id& ours,
                                                  const Id& theirs) {
  Ancestry our_history(repository, {ours});
  std::vector<Id> shared;
  std::vector<Id> shared_parents;
  std::vector<Id> unread = {theirs};
  std::set<Id> seen;
  while (!unread.empty()) {
    const Id id = std::move(unread.back());
    unread.pop_back();
    if (!seen.insert(id).second || !repository.Has(id)) continue;
    ASSIGN_OR_RETURN(const Commit commit, repository.ReadCommit(id));
    ASSIGN_OR_RETURN(const bool is_shared, our_history.Contains(id));
    if (is_shared) shared.push_back(id);
    std::vector<Id>& list = is_shared ? shared_parents : unread;
    list.insert(list.end(), commit.parents.begin(), commit.parents.end());
  }

  // A shared commit is a merge base unless it is an ancestor of another shared commit.
  Ancestry older(repository, shared_parents);
  std::vector<Id> bases;
  for (const Id& id : shared) {
    ASSIGN_OR_RETURN(const bool is_older, older.Contains(id));
    if (!is_older) bases.push_back(id);
  }
  return bases;
}

absl::Status MergeTrees(const Repository& repository, const Id& base, const Id& ours,
                        const Id& theirs, Index& index) {
  using Tree = Owned<git_tree, git_tree_free>;
  const auto load = [&](const Id& id, Tree& tree) {
    const git_oid oid = ToOid(id);
    return Check(git_tree_lookup(tree.out(), repository.raw(), &oid), "read a folder");
  };
  Tree base_tree;
  Tree our_tree;
  Tree their_tree;
  RETURN_IF_ERROR(load(base, base_tree));
  RETURN_IF_ERROR(load(ours, our_tree));
  RETURN_IF_ERROR(load(theirs, their_tree));
  const git_merge_options options = Options();
  return Check(git_merge_trees(index.out(), repository.raw(), base_tree.get(), our_tree.get(),
                               their_tree.get(), &options),
               "merge the change");
}

// Merges commits that have several merge bases, which must be merged with each other first.
absl::Status MergeRecursively(const Repository& repository, const Id& ours, const Id& theirs,
                              Index& index) {
  using Loaded = Owned<git_commit, git_commit_free>;
  const auto load = [&](const Id& id, Loaded& commit) {
    const git_oid oid = ToOid(id);
    return Check(git_commit_lookup(commit.out(), repository.raw(), &oid), "read a commit");
  };
  Loaded our_commit;
  Loaded their_commit;
  RETURN_IF_ERROR(load(ours, our_commit));
  RETURN_IF_ERROR(load(theirs, their_commit));
  const git_merge_options options = Options();
  return Check(git_merge_commits(index.out(), repository.raw(), our_commit.get(),
                                 their_commit.get(), &options),
               "merge the change");
}

absl::StatusOr<MergeResult> Store(Repository& repository, const Index& index) {
  std::set<std::string> conflicts;
  for (std::size_t at = 0; at < git_index_entrycount(index.get()); ++at) {
    const git_index_entry* entry = git_index_get_byindex(index.get(), at);
    if (git_index_entry_is_conflict(entry) != 0) conflicts.insert(entry->path);
  }
  if (!conflicts.empty()) return MergeResult{.conflicts = {conflicts.begin(), conflicts.end()}};
  git_oid tree;
  RETURN_IF_ERROR(
      Check(git_index_write_tree_to(&tree, index.get(), repository.raw()), "store the merge"));
  return MergeResult{.tree = ToId(&tree)};
}

}  // namespace

absl::StatusOr<MergeResult> Merge(Repository& repository, const Commit& ours,
                                  const Commit& theirs) {
  if (ours.id == theirs.id) return MergeResult{.tree = ours.tree};
  ASSIGN_OR_RETURN(const std::vector<Id> bases,
                   repository.shallow() ? VisibleMergeBases(repository, ours.id, theirs.id)
                                        : MergeBases(repository, ours.id, theirs.id));
  if (bases.empty() && repository.shallow()) {
    return runner::Shareable(BadInput(
        "This shallow clone does not show where {} forked from {}. `git fetch --unshallow` gets "
        "that history.",
        ShortId(theirs.id), ShortId(ours.id)));
  }
  if (bases.empty()) {
    return runner::Shareable(BadInput("{} and {} share no history, so they cannot be merged.",
                                      ShortId(ours.id), ShortId(theirs.id)));
  }

  Index index;
  if (bases.size() > 1) {
    RETURN_IF_ERROR(MergeRecursively(repository, ours.id, theirs.id, index));
    return Store(repository, index);
  }
  ASSIGN_OR_RETURN(const Commit base, repository.ReadCommit(bases.front()));
  if (base.tree == ours.tree) return MergeResult{.tree = theirs.tree};
  RETURN_IF_ERROR(MergeTrees(repository, base.tree, ours.tree, theirs.tree, index));
  return Store(repository, index);
}

}  // namespace faultline::git
