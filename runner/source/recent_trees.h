// Chooses the existing checkout on which to stack a new one, as an overlayfs layer of their
// differences.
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

// Lists the trees that this process used recently, on which new trees can be layered. Thread-safe.
class RecentTrees {
 public:
  struct Tree {
    // Identifies the tenant, the repository, and everything else that stacked layers must share,
    // such as the tags. A tree can be layered only on a tree of the same family.
    std::string family;
    git::Id head;
    // The tree's name in the TreeStore.
    std::string name;

    bool operator==(const Tree&) const = default;
  };

  // Returns the name of the recent tree of the same family that probably differs least from `tree`:
  // one of the same commit, or else the one used last. If the family has none, returns nullopt, and
  // the caller must later call RecordUse. Other callers for that family block until it does, so
  // that they can build on its tree instead of each writing a whole checkout.
  absl::StatusOr<std::optional<std::string>> FindNearest(const Tree& tree,
                                                         const std::stop_token& stop);

  // Records the tree as the most recently used. The tree need not be in the cache.
  void RecordUse(const Tree& tree);

  // Returns a random id that distinguishes this process's trees from those of other processes.
  const std::string& id() const { return id_; }

 private:
  const std::string id_ = RandomHex(8);
  std::mutex mutex_;
  std::condition_variable_any recorded_;
  // The most recently used tree comes first.
  std::deque<Tree> trees_;
  std::set<std::string> awaited_families_;
};

}  // namespace faultline::runner
