#pragma once

#include <set>
#include <string>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// Forgets runners that have long been away, and their credentials. In a pool that scales by itself,
// each new machine is a new runner, and would otherwise be kept for ever. Used only in the loop.
class RunnerReaper {
 public:
  explicit RunnerReaper(absl::Duration keep) : keep_(keep) {}

  // Call it more often than a silent runner's session lasts, so that no visit is missed.
  absl::Status Reap(Batch& batch, const std::set<std::string>& connected);

 private:
  absl::Status ForgetAbsent(const std::string& owner, Batch& batch) const;

  const absl::Duration keep_;
  // The ids of the runners that were connected at some time in this round.
  std::set<std::string> present_;
  absl::Time round_ends_ = absl::InfinitePast();
};

}  // namespace faultline::coordinator
