#pragma once

#include <cstdint>
#include <vector>

#include "common/clock.h"
#include "coordinator/core/events.h"
#include "coordinator/core/runners.h"
#include "coordinator/core/tasks.h"

namespace faultline::coordinator {

struct CoreOptions {
  absl::Duration lease_duration = absl::Seconds(30);
  // How many faults and expiries a task may suffer before it ends as an infrastructure fault.
  uint32_t max_attempts = 3;
};

// Every decision of the coordinator. It reads no clock, starts no thread and writes nothing: it
// takes events, a view of the store and the time, and returns what should be done. Memory holds
// only indexes over live work, so recovery is reloading. Not thread-safe.
class Core {
 public:
  static absl::StatusOr<Core> Recover(const Reader& store, const CoreOptions& options,
                                      uint64_t epoch, Moment now);

  // `store` must show the writes of all earlier steps. After an error, or if the writes cannot be
  // committed, this object is ahead of the disk and must be thrown away.
  absl::StatusOr<Effects> Step(const Reader& store, std::vector<Event> events, Moment now);

  // When Step should be called even without events, on the steady clock.
  absl::Time NextDeadline() const;

 private:
  Core(const CoreOptions& options, uint64_t epoch);

  absl::Status Handle(Event event, Batch& batch);

  Tasks tasks_;
  Runners runners_;
};

}  // namespace faultline::coordinator
