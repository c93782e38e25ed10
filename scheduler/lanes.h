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

// One tenant's waiting tasks. Those with equal needs share a lane, so matching costs one check a
// lane, and a search checks at most kMaxLanesPerSearch of them.
class Lanes {
 public:
  static constexpr std::size_t kMaxLanesPerSearch = 64;

  // A task's job and number.
  using TaskKey = std::pair<uint64_t, uint32_t>;

  // `place` puts a new lane after the others, and must be higher in each call of these two.
  void Add(const TaskKey& ticket, const Requirements& requirements, uint64_t place);
  // Does nothing if the task is not waiting.
  void Remove(const TaskKey& ticket, uint64_t place);

  // The oldest task of this priority that the offer meets, among the lanes that one search covers.
  // Updates `offer.search`, so that the next search skips what the offer does not meet.
  std::optional<TaskKey> Find(const Offer& offer, const std::string& tenant,
                              Priority priority) const;

  // Null if the task is not waiting.
  const Requirements* RequirementsOf(const TaskKey& ticket) const;

  std::size_t tasks() const { return lane_of_.size(); }
  // Requires that there are tasks.
  Priority best_priority() const { return order_.begin()->first.first; }
  void AddTasksByPool(std::map<std::string, std::size_t>& counts) const;

 private:
  using LaneId = uint64_t;

  struct Lane {
    Requirements requirements;
    uint64_t place = 0;
    // Never empty.
    absl::btree_set<TaskKey> tickets;
  };

  std::map<LaneId, Lane> lanes_;
  std::map<Requirements, LaneId> by_requirements_;
  // By priority and place.
  std::map<std::pair<Priority, uint64_t>, LaneId> order_;
  absl::btree_map<TaskKey, LaneId> lane_of_;
};

}  // namespace faultline::scheduler
