#pragma once

#include "absl/time/time.h"
#include "coordinator/core/batch.h"
#include "coordinator/core/job_control.h"

namespace faultline::coordinator {

// Reacts to ended jobs and to the passing of time, inside the steps of `Core`, the coordinator's
// state machine. Its writes therefore share a commit with their cause. Like the core, it must not
// read a clock or do I/O.
class JobObserver {
 public:
  virtual ~JobObserver() = default;

  // Called once for each job, in the step that ends it. May create other jobs.
  virtual absl::Status OnJobEnded(const JobRecords& job, Batch& batch, JobControl& jobs) = 0;

  // Called in every step, after the events. Must not let one tenant's error affect another.
  virtual void OnStep(Batch& batch, JobControl& jobs) = 0;

  // When OnStep must be called even without events, on the steady clock.
  virtual absl::Time NextDeadline() const = 0;
};

}  // namespace faultline::coordinator
