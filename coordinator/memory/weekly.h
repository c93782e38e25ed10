#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// Starts a re-proof of each remembered test (stored regression test) once a week, for the tenants
// that have enabled that. A re-proof is a job that checks that the test still catches its bug.
//
// Each week's progress is stored in the same batch as the jobs that it starts. So a restart resumes
// where it stopped, and no week is repeated if the clock jumps back.
class WeeklyReproofs {
 public:
  // Checks the tenant's schedule in the next OnStep, and then whenever a re-proof is due.
  void Watch(const std::string& tenant) { next_run_.Set(tenant, absl::InfinitePast()); }

  void OnStep(Batch& batch, JobControl& jobs);
  absl::Time NextDeadline() const { return next_run_.Next(); }

 private:
  absl::Status RunSchedule(const std::string& tenant, Batch& batch, JobControl& jobs);

  scheduler::Deadlines<std::string> next_run_;
};

}  // namespace faultline::coordinator
