#pragma once

#include <map>
#include <string>

#include "absl/time/time.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Measures what one turn of the loop spends on each tenant. It counts the calling thread's CPU
// time, so no tenant pays for a wait that others caused.
class StepMeter {
 public:
  StepMeter();

  // Charges the time since the last call, or since construction, to the tenant. Returns its total.
  absl::Duration Lap(const std::string& tenant);

  // Adds the time that each tenant's writes take on disk. What followed the last lap is shared out
  // in proportion to the rest.
  std::map<std::string, absl::Duration> Finish(const Writes& writes) &&;

 private:
  absl::Duration lap_start_;
  std::map<std::string, absl::Duration> spent_;
};

}  // namespace faultline::coordinator
