#pragma once

#include "absl/time/time.h"
#include "coordinator/store/job_records.h"

namespace faultline::coordinator {

struct Turn;

// The part of the core that acts on verdicts and on the calendar. It is as pure as the rest, and
// what it writes goes into the same batch as its cause.
class JobObserver {
 public:
  virtual ~JobObserver() = default;

  // Called once for each job, in the turn that ends it. It may start others.
  virtual absl::Status OnJobEnded(const JobRecords& job, Turn& turn) = 0;

  // Called in every turn, after the events. It isolates each tenant's errors.
  virtual void OnStep(Turn& turn) = 0;

  // When Act should be called even without events, on the steady clock.
  virtual absl::Time NextDeadline() const = 0;
};

}  // namespace faultline::coordinator
