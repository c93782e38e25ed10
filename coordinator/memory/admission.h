// The only way into the memory: the end of a job whose runs proved a test.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Bad input if the incident has a fix, and that is not the commit that `revision` resolved to.
absl::Status CheckSameFix(const v1::Incident& incident, const std::string& revision,
                          const std::string& commit);

// For an ended time travel or draft with an admission. Keeps the attempt, admits its proofs, and
// starts the search for each new test's epicenter and strength.
absl::Status AdmitProofs(const JobRecords& job, Batch& batch, JobControl& jobs);

// For an ended backfill with an admission. Starts a time travel for each fix that has no proven
// test.
absl::Status ProveFoundFixes(const JobRecords& job, Batch& batch, JobControl& jobs);

}  // namespace faultline::coordinator
