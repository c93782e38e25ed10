#include "coordinator/forge/merged_fix.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "common/status.h"
#include "common/text.h"

namespace faultline::coordinator {
namespace {

using github::v1::Commit;
using github::v1::Pull;

// One rebase makes all of its commits within this time.
constexpr absl::Duration kMaxRebaseTime = absl::Minutes(1);

// A forge does not say how it merged, so that is read from the commits.
class Landing {
 public:
  Landing(std::vector<Commit> proposed, const Commit& last)
      : proposed_(std::move(proposed)), time_(FromProto(last.commit().committer().date())) {}

  bool IsProposed(const std::string& id) const {
    return std::ranges::count(proposed_, id, &Commit::sha) > 0;
  }

  // Whether the commit is one of the pull request's, or a copy that this merge made. A rebase keeps
  // the message and the author's date. An older copy was on the base before the merge.
  bool Brought(const Commit& commit) const {
    if (IsProposed(commit.sha())) return true;
    const Commit::Details& copy = commit.commit();
    const auto is_original = [&copy](const Commit& other) {
      return Trim(other.commit().message()) == Trim(copy.message()) &&
             other.commit().author().date().seconds() == copy.author().date().seconds();
    };
    return absl::AbsDuration(time_ - FromProto(copy.committer().date())) <= kMaxRebaseTime &&
           std::ranges::any_of(proposed_, is_original);
  }

 private:
  std::vector<Commit> proposed_;
  absl::Time time_;
};

absl::StatusOr<std::string> StateBefore(const Pull& pull, github::RepositoryApi& api) {
  ASSIGN_OR_RETURN(Commit commit, api.GetCommit(pull.merge_commit_sha()));
  const bool merge_commit = commit.parents_size() > 1 && commit.sha() != pull.head().sha();
  if (merge_commit) return commit.parents(0).sha();

  ASSIGN_OR_RETURN(std::vector<Commit> proposed, api.CommitsOf(pull.number()));
  if (proposed.empty() || proposed.size() < pull.commits()) {
    return BadInput("the forge does not list all of its commits, so give the fix by hand");
  }
  const std::size_t most = proposed.size();
  const Landing landing(std::move(proposed), commit);

  for (std::size_t steps = 1; !commit.parents().empty(); ++steps) {
    // A fast-forward of a branch into which the base had been merged.
    if (commit.parents_size() > 1 && !landing.IsProposed(commit.parents(1).sha())) {
      return commit.parents(1).sha();
    }
    const std::string& parent_id = commit.parents(0).sha();
    if (steps == most || parent_id == pull.base().sha() || !landing.Brought(commit)) {
      return parent_id;
    }
    ASSIGN_OR_RETURN(Commit parent, api.GetCommit(parent_id));
    if (!landing.Brought(parent)) return parent_id;
    commit = std::move(parent);
  }
  return BadInput("nothing comes before it");
}

}  // namespace

absl::StatusOr<std::optional<v1::IncidentFix>> MergedFix(uint32_t pull_request,
                                                         github::RepositoryApi& api) {
  ASSIGN_OR_RETURN(const Pull pull, api.GetPull(pull_request));
  if (!pull.has_merged_at()) return std::nullopt;
  v1::IncidentFix fix;
  fix.set_pull_request(pull_request);
  fix.set_revision(pull.merge_commit_sha());
  ASSIGN_OR_RETURN(*fix.mutable_before(), StateBefore(pull, api));
  return fix;
}

}  // namespace faultline::coordinator
