// Admits tests to memory. Only the end of a job that proved a test can do that.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Returns InvalidArgument if the incident has a fix other than `commit`, which `revision` resolved
// to.
absl::Status CheckSameFix(const v1::Incident& incident, const std::string& revision,
                          const std::string& commit);

// Handles an ended time travel or draft that has an admission. Adds the job to its incident's
// history, admits its proofs, and starts a bisection and optionally a mutation for each new test.
absl::Status AdmitProofs(const JobRecords& job, Batch& batch, JobControl& jobs);

// Handles an ended backfill that has an admission. Starts a time travel for each fix that has no
// proven test.
absl::Status ProveFoundFixes(const JobRecords& job, Batch& batch, JobControl& jobs);

}  // namespace faultline::coordinator
