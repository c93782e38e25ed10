#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// Which lane a free worker should look at. Lanes are named by their keys in the store. A lane has
// one worker at a time, a tenant has a few, and tenants take turns. Not thread-safe.
class LaneScheduler {
 public:
  explicit LaneScheduler(int workers_per_tenant) : workers_per_tenant_(workers_per_tenant) {}

  // The lane may have something due. If a worker has it, it is looked at again afterwards.
  void Wake(const std::string& lane);

  // The caller has the lane until it releases it, with the time to look at it again, if ever.
  std::optional<std::string> Take(absl::Time now);
  void Release(const std::string& lane, absl::Time again);

  absl::Time NextDeadline() const { return resting_.Next(); }

  // No lane is taken or due.
  bool IsIdle(absl::Time now) const { return active_.empty() && NextDeadline() > now; }

 private:
  enum class State { kReady, kTaken, kTakenAndWoken };

  struct Share {
    std::deque<std::string> ready;
    int taken = 0;
    uint64_t last_turn = 0;
  };

  int workers_per_tenant_;
  uint64_t turns_ = 0;
  scheduler::Deadlines<std::string> resting_;
  std::map<std::string, State> active_;
  // Of the tenants with an active lane.
  std::map<std::string, Share> shares_;
};

}  // namespace faultline::coordinator
