// New proofs: jobs that run a remembered test before and on its fix again, because an older version
// of the rules accepted it on a failure that the current rules may not count.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "faultline/v1/memory.pb.h"
#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// True if the test needs a new proof and has not been marked unproven.
bool AwaitsNewProof(const v1::MemoryTest& test);

// Replaces the test's proof with `proof`, which belongs to the ended `job`. Sets the test's id and
// incident id in `proof`.
absl::Status ReplaceProof(const JobRecords& job, v1::RememberedTest& proof, v1::MemoryTest test,
                          Batch& batch);

// Handles an ended new-proof job. Adds it to the test's history. Replaces the test's proof if the
// job proved it, and marks it unproven if the job disproved it.
absl::Status RecordNewProof(const JobRecords& job, Batch& batch);

// Handles an ended job of a command that runs without a server, and so is itself the only runner.
// Starts follow-ups for the tests in its spec that await a new proof.
absl::Status FollowWithNewProofs(const JobRecords& job, Batch& batch, JobControl& jobs);

// Starts the new proofs on a shared coordinator, at the lowest (weekly) priority. Retries an
// inconclusive proof after a day.
class NewProofScheduler {
 public:
  // Scans the tenant's tests in the next OnStep, and then periodically while any awaits a proof.
  void Watch(const std::string& tenant) { next_run_.Set(tenant, absl::InfinitePast()); }

  void OnStep(Batch& batch, JobControl& jobs);
  absl::Time NextDeadline() const { return next_run_.Next(); }

 private:
  scheduler::Deadlines<std::string> next_run_;
};

}  // namespace faultline::coordinator
