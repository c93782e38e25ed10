#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

#include "common/ids.h"
#include "runner/git/repository.h"

namespace faultline::runner {

// The trees that this process has lately used, on which new ones can be laid. Thread-safe.
class RecentTrees {
 public:
  struct Tree {
    // Only trees of one family can lie on each other.
    std::string family;
    git::Id head;
    // By which the cache knows it.
    std::string name;

    bool operator==(const Tree&) const = default;
  };

  // The name of the tree that is likely to be nearest. If there is none, the caller has to call
  // Note, and others of the family wait for that here.
  absl::StatusOr<std::optional<std::string>> FindNearest(const Tree& tree,
                                                         const std::stop_token& stop);

  // The tree need not be in the cache.
  void RecordUse(const Tree& tree);

  // Tells this process's trees from those of any other.
  const std::string& id() const { return id_; }

 private:
  const std::string id_ = RandomHex(8);
  std::mutex mutex_;
  std::condition_variable_any recorded_;
  // The latest first.
  std::deque<Tree> trees_;
  std::set<std::string> awaited_families_;
};

}  // namespace faultline::runner
