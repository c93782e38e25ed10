#include "coordinator/forge/merged_fix.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/text.h"

namespace faultline::coordinator {
namespace {

// The commit times of the commits that one rebase makes differ by at most this.
constexpr absl::Duration kMaxRebaseTime = absl::Minutes(1);

// Tells which commits on the base branch a pull request's merge added. A forge does not report how
// it merged, so this compares them with the pull request's own commits.
class MergedCommitMatcher {
 public:
  MergedCommitMatcher(std::vector<forge::Commit> originals, absl::Time merge_time)
      : originals_(std::move(originals)), merge_time_(merge_time) {}

  bool IsOriginal(const std::string& id) const {
    return std::ranges::count(originals_, id, &forge::Commit::id) > 0;
  }

  // Returns true if the commit is one of the pull request's, or a copy of one that this merge made
  // by rebasing. A copy is recognised by its message and author time, which a rebase keeps. A copy
  // that was committed long before the merge does not count, because it was already on the base
  // branch.
  bool WasAddedByMerge(const forge::Commit& commit) const {
    if (IsOriginal(commit.id)) return true;
    const auto matches = [&commit](const forge::Commit& original) {
      return Trim(original.message) == Trim(commit.message) &&
             original.author_time == commit.author_time;
    };
    return absl::AbsDuration(merge_time_ - commit.commit_time) <= kMaxRebaseTime &&
           std::ranges::any_of(originals_, matches);
  }

 private:
  std::vector<forge::Commit> originals_;
  absl::Time merge_time_;
};

// Returns the tip of the base branch just before `merged`, the commit that the merge ended with.
absl::StatusOr<std::string> FindBaseBeforeMerge(const forge::PullRequest& pull,
                                                const std::string& merged,
                                                forge::RepositoryClient& repository) {
  ASSIGN_OR_RETURN(forge::Commit commit, repository.GetCommit(merged));
  const bool is_merge_commit = commit.parents.size() > 1 && commit.id != pull.head_commit;
  if (is_merge_commit) return commit.parents[0];

  ASSIGN_OR_RETURN(std::vector<forge::Commit> originals, repository.ListCommits(pull.number));
  if (originals.empty() || originals.size() < pull.commit_count) {
    return BadInput("the forge does not list all of its commits, so give the fix by hand");
  }
  // The pull request was squashed, rebased or fast-forwarded. Walk back over the commits that this
  // added, of which there are at most as many as the pull request has.
  const std::size_t max_steps = originals.size();
  const MergedCommitMatcher matcher(std::move(originals), commit.commit_time);

  for (std::size_t steps = 1; !commit.parents.empty(); ++steps) {
    // This commit merged the base branch into the pull request, and the base branch was later
    // fast-forwarded to the pull request. The second parent is therefore the old tip of the base
    // branch.
    if (commit.parents.size() > 1 && !matcher.IsOriginal(commit.parents[1])) {
      return commit.parents[1];
    }
    const std::string& parent_id = commit.parents[0];
    if (steps == max_steps || parent_id == pull.base_commit || !matcher.WasAddedByMerge(commit)) {
      return parent_id;
    }
    ASSIGN_OR_RETURN(forge::Commit parent, repository.GetCommit(parent_id));
    if (!matcher.WasAddedByMerge(parent)) return parent_id;
    commit = std::move(parent);
  }
  return BadInput("its first commit has no parent");
}

}  // namespace

absl::StatusOr<std::optional<v1::IncidentFix>> FindMergedFix(uint32_t pull_request,
                                                             forge::RepositoryClient& repository) {
  ASSIGN_OR_RETURN(const forge::PullRequest pull, repository.GetPullRequest(pull_request));
  if (!pull.merge_commit) return std::nullopt;
  v1::IncidentFix fix;
  fix.set_pull_request(pull_request);
  fix.set_revision(*pull.merge_commit);
  ASSIGN_OR_RETURN(*fix.mutable_before(), FindBaseBeforeMerge(pull, fix.revision(), repository));
  return fix;
}

}  // namespace faultline::coordinator
