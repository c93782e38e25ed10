// Proves again the tests that older rules admitted on a failure which today's may not count.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "faultline/v1/memory.pb.h"
#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// True if the test needs a new proof, and no time travel has settled that yet.
bool AwaitsNewProof(const v1::MemoryTest& test);

// Replaces the test's proof with `proof`, one of the ended job's, which gets the test's ids.
absl::Status ReplaceProof(const JobRecords& job, v1::RememberedTest& proof, v1::MemoryTest test,
                          Batch& batch);

// For an ended time travel that was started for a memory test. Replaces the test's proof, marks it
// unproven, or, if the job showed nothing, only adds to its history.
absl::Status RecordNewProof(const JobRecords& job, Batch& batch);

// For an ended job of an embedded command, whose runner is the only one there is. Starts the new
// proofs that its spec's tests await, as follow-ups.
absl::Status FollowWithNewProofs(const JobRecords& job, Batch& batch, JobControl& jobs);

// Starts a fleet's new proofs as weekly work. One that showed nothing is tried again after a day.
class NewProofScheduler {
 public:
  // Has the tenant's tests looked at in the next Act, and from then on while any awaits a proof.
  void Watch(const std::string& tenant) { next_run_.Set(tenant, absl::InfinitePast()); }

  void OnStep(Batch& batch, JobControl& jobs);
  absl::Time NextDeadline() const { return next_run_.Next(); }

 private:
  scheduler::Deadlines<std::string> next_run_;
};

}  // namespace faultline::coordinator
