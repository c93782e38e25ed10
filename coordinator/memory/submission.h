#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"

namespace faultline::coordinator {

// Handles CreateJob: adds stored data to the spec, and creates the job. That data is the
// repository's stored regression tests for a job that runs them, or the incident (the bug's report
// and fix) for a job that drafts a test. The request must have been validated.
absl::StatusOr<v1::Job> SubmitJob(const Caller& caller, const v1::CreateJobRequest& request,
                                  Batch& batch, JobControl& jobs);

}  // namespace faultline::coordinator
