#pragma once

#include <queue>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

// Some commits and all their ancestors, read only as far as questions require. Unlike libgit2's
// walk, it stops without an error at the edge of a shallow clone.
class Ancestry {
 public:
  // The repository must outlive it.
  Ancestry(const Repository& repository, const std::vector<Id>& tips);

  absl::StatusOr<bool> Contains(const Id& commit);

 private:
  const Repository& repository_;
  std::unordered_set<Id> members_;
  // Members whose parents are not known yet, by their child's time, so that the newest come first.
  std::priority_queue<std::pair<absl::Time, Id>> unread_;
};

}  // namespace faultline::git
