#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// Starts each test's re-proof once a week, for the tenants that have turned that on.
//
// How far a week has come is stored under that week, in the batch that starts its jobs. So a
// restart goes on where it was, and a clock that steps back finds the week done.
class WeeklyReproofs {
 public:
  // Has the tenant looked at in the next Act, and from then on as needed.
  void Watch(const std::string& tenant) { next_run_.Set(tenant, absl::InfinitePast()); }

  void OnStep(Batch& batch, JobControl& jobs);
  absl::Time NextDeadline() const { return next_run_.Next(); }

 private:
  absl::Status Visit(const std::string& tenant, Batch& batch, JobControl& jobs);

  scheduler::Deadlines<std::string> next_run_;
};

}  // namespace faultline::coordinator
