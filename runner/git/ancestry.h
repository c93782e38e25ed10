// Answers whether a commit is an ancestor of others.
#pragma once

#include <queue>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

// The set of the commits `tips` and all their ancestors, which are read only as needed. Unlike
// libgit2's revision walk, it stops without an error at the boundary of a shallow clone.
class Ancestry {
 public:
  // `repository` must outlive this object.
  Ancestry(const Repository& repository, const std::vector<Id>& tips);

  absl::StatusOr<bool> Contains(const Id& commit);

 private:
  const Repository& repository_;
  std::unordered_set<Id> members_;
  // The members whose parents have not been read yet. Each is paired with the time of the child
  // commit through which it was found, and the newest is read first.
  std::priority_queue<std::pair<absl::Time, Id>> unread_;
};

}  // namespace faultline::git
