// From a job's records to the job as the API shows it.
#pragma once

#include <cstdint>
#include <vector>

#include "coordinator/store/job_records.h"
#include "proof/plan.h"

namespace faultline::coordinator {

// The accepted results, which live as long as the job does.
proof::Results ResultsOf(const JobRecords& job);

proof::Replay ReplayJob(const JobRecords& job, int slots);

// The numbers of the tasks that the replay asked for, in its order, and then the others.
std::vector<uint32_t> PlanOrder(const JobRecords& job, const proof::Replay& replay);

absl::Duration SandboxTime(const JobRecords& job);

v1::Job ViewOf(const JobRecords& job);

}  // namespace faultline::coordinator
