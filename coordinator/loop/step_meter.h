#pragma once

#include <map>
#include <string>

#include "absl/time/time.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Measures the time that one step of the event loop spends on each tenant. It counts the calling
// thread's CPU time, so that a tenant is not charged for waits caused by others.
class StepMeter {
 public:
  StepMeter();

  // Charges the time since the last call, or since construction, to the tenant. Returns the
  // tenant's total.
  absl::Duration Lap(const std::string& tenant);

  // Returns each tenant's time, including the estimated disk time of its writes. The CPU time since
  // the last call of Lap belongs to no one tenant, and is shared among them in proportion to their
  // totals.
  std::map<std::string, absl::Duration> Finish(const Writes& writes) &&;

 private:
  absl::Duration lap_start_;
  std::map<std::string, absl::Duration> spent_;
};

}  // namespace faultline::coordinator
