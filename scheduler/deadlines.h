// Tracks when leases, calls and other keyed things expire.
#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/time/time.h"

namespace faultline::scheduler {

// A priority queue of deadlines, with at most one deadline for each key.
template <typename Key>
class Deadlines {
 public:
  void Set(const Key& key, absl::Time deadline) {
    const auto [entry, is_new] = by_key_.try_emplace(key, deadline);
    if (!is_new) {
      if (entry->second == deadline) return;
      by_time_.erase({std::exchange(entry->second, deadline), key});
    }
    // A new deadline is usually the latest, so the end is a good hint.
    by_time_.emplace_hint(by_time_.end(), deadline, key);
  }

  void Clear(const Key& key) {
    if (const auto node = by_key_.extract(key)) by_time_.erase({node.mapped(), key});
  }

  // Removes and returns the keys whose deadline is at or before `now`, earliest first.
  std::vector<Key> TakeDue(absl::Time now) {
    std::vector<Key> due;
    while (Next() <= now) {
      due.push_back(by_time_.begin()->second);
      Clear(due.back());
    }
    return due;
  }

  // Returns the earliest deadline, or InfiniteFuture if there is none.
  absl::Time Next() const {
    return by_time_.empty() ? absl::InfiniteFuture() : by_time_.begin()->first;
  }

 private:
  std::map<Key, absl::Time> by_key_;
  std::set<std::pair<absl::Time, Key>> by_time_;
};

}  // namespace faultline::scheduler
