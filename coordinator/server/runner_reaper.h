// Removing runners that have stopped connecting.
#pragma once

#include <set>
#include <string>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// Deletes the records and credentials of runners that have been disconnected for `max_absence`. In
// an autoscaled pool each new machine is a new runner, so their records would otherwise grow
// without bound. Only the event loop may use it.
class RunnerReaper {
 public:
  explicit RunnerReaper(absl::Duration max_absence) : max_absence_(max_absence) {}

  // `connected` has the ids of the runners that are connected now. Call this at an interval shorter
  // than the time after which a silent runner counts as disconnected, so that every connection is
  // seen. The ids are collected in RAM for a "round" of at most an hour, and the store is updated
  // only at the end of each round.
  absl::Status Reap(Batch& batch, const std::set<std::string>& connected);

 private:
  absl::Status DeleteAbsentRunners(const std::string& owner, Batch& batch) const;

  const absl::Duration max_absence_;
  // The ids of the runners that were connected at some time in this round.
  std::set<std::string> connected_in_round_;
  absl::Time round_ends_ = absl::InfinitePast();
};

}  // namespace faultline::coordinator
