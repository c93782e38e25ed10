#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"

namespace faultline::coordinator {

// Handles CreateJob: completes the spec with the remembered tests or the incident that it needs,
// and creates the job. The request must have been validated.
absl::StatusOr<v1::Job> SubmitJob(const Caller& caller, const v1::CreateJobRequest& request,
                                  Batch& batch, JobControl& jobs);

}  // namespace faultline::coordinator
