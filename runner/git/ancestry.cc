#include "runner/git/ancestry.h"

namespace faultline::git {

Ancestry::Ancestry(const Repository& repository, const std::vector<Id>& tips)
    : repository_(repository), members_(tips.begin(), tips.end()) {
  for (const Id& tip : tips) unread_.emplace(absl::InfiniteFuture(), tip);
}

absl::StatusOr<bool> Ancestry::Contains(const Id& commit) {
  while (!members_.contains(commit) && !unread_.empty()) {
    const absl::StatusOr<Commit> next = repository_.ReadCommit(unread_.top().second);
    unread_.pop();
    if (absl::IsNotFound(next.status())) continue;
    RETURN_IF_ERROR(next.status());
    for (const Id& parent : next->parents) {
      if (members_.insert(parent).second) unread_.emplace(next->time, parent);
    }
  }
  return members_.contains(commit);
}

}  // namespace faultline::git
