// Sharing the outbox's workers among tenants and lanes. A lane is a queue of outgoing messages that
// are sent one at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// Chooses the lane that a free worker processes next. A lane is named by its store key. Each lane
// has at most one worker, each tenant has at most `workers_per_tenant`, and the tenant with the
// fewest workers goes next. Tenants with equally many are served round-robin. Not thread-safe.
class LaneScheduler {
 public:
  explicit LaneScheduler(int workers_per_tenant) : workers_per_tenant_(workers_per_tenant) {}

  // Marks the lane as ready. If a worker has the lane, it becomes ready when that worker releases
  // it.
  void Wake(const std::string& lane);

  // Returns a lane that the caller must later release, or nullopt if none can be taken now.
  std::optional<std::string> Take(absl::Time now);

  // `wake_at` is when the lane becomes ready again. InfiniteFuture means only after a Wake.
  void Release(const std::string& lane, absl::Time wake_at);

  // Returns the earliest `wake_at` of the released lanes.
  absl::Time NextDeadline() const { return sleeping_.Next(); }

  // Returns true if no lane is taken, ready or due.
  bool IsIdle(absl::Time now) const { return active_.empty() && NextDeadline() > now; }

 private:
  enum class State { kReady, kTaken, kTakenAndWoken };

  struct TenantLanes {
    std::deque<std::string> ready;
    int taken = 0;
    // The value of `take_count_` when a lane of this tenant was last taken.
    uint64_t last_take = 0;
  };

  int workers_per_tenant_;
  uint64_t take_count_ = 0;
  scheduler::Deadlines<std::string> sleeping_;
  // The lanes that are ready or taken.
  std::map<std::string, State> active_;
  // Has an entry for each tenant with a lane that is ready or taken.
  std::map<std::string, TenantLanes> tenants_;
};

}  // namespace faultline::coordinator
