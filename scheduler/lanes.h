// The index that matches one tenant's waiting tasks to a runner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "scheduler/matching.h"

namespace faultline::scheduler {

// One tenant's waiting tasks. Tasks with equal requirements share a lane, so matching costs one
// check for each lane. A search checks at most kMaxLanesPerSearch lanes.
class Lanes {
 public:
  static constexpr std::size_t kMaxLanesPerSearch = 64;

  // A task's job and number.
  using TaskKey = std::pair<uint64_t, uint32_t>;

  // `place` is a sequence number, which must increase with each call of Add or Remove. Each lane
  // has a place, and lanes are searched in order of their places. If the call creates a lane, or
  // moves one to the back of that order, the lane's place becomes `place`.
  void Add(const TaskKey& task, const Requirements& requirements, uint64_t place);
  // Does nothing if the task is not waiting.
  void Remove(const TaskKey& task, uint64_t place);

  // Returns the oldest task of this priority that matches the runner's offer (what it can run, and
  // for whom), among the lanes that one search covers. Updates `offer.search`, so that the next
  // search skips lanes that did not match.
  std::optional<TaskKey> Find(const Offer& offer, const std::string& tenant,
                              Priority priority) const;

  // Returns null if the task is not waiting.
  const Requirements* RequirementsOf(const TaskKey& task) const;

  std::size_t tasks() const { return lane_of_.size(); }
  // Returns the highest priority of any waiting task. Requires tasks() > 0.
  Priority best_priority() const { return order_.begin()->first.first; }
  void AddTasksByPool(std::map<std::string, std::size_t>& counts) const;

 private:
  using LaneId = uint64_t;

  struct Lane {
    Requirements requirements;
    uint64_t place = 0;
    // Never empty.
    absl::btree_set<TaskKey> tasks;
  };

  std::map<LaneId, Lane> lanes_;
  std::map<Requirements, LaneId> by_requirements_;
  // The lanes in order of priority and place.
  std::map<std::pair<Priority, uint64_t>, LaneId> order_;
  absl::btree_map<TaskKey, LaneId> lane_of_;
};

}  // namespace faultline::scheduler
