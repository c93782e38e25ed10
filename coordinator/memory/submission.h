#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"

namespace faultline::coordinator {

// Creates a caller's job, with whatever its spec takes from the memory. The request must have been
// validated.
absl::StatusOr<v1::Job> SubmitJob(const Caller& caller, const v1::CreateJobRequest& request,
                                  Batch& batch, JobControl& jobs);

}  // namespace faultline::coordinator
