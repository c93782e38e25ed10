// From a job's records to the job as the API shows it.
#pragma once

#include <cstdint>
#include <vector>

#include "coordinator/store/job_records.h"
#include "proof/plan.h"

namespace faultline::coordinator {

// The accepted results, which live as long as the job does.
proof::Results ResultsOf(const JobRecords& job);

// The plan's decision, steps and findings on the results so far. Empty for a damaged job.
proof::Replay ReplayFindings(const JobRecords& job);

// The numbers of the tasks that the replay asked for, in its order, and then the others.
std::vector<uint32_t> PlanOrder(const JobRecords& job, const proof::Replay& replay);

absl::Duration SandboxTime(const JobRecords& job);

// Without runs, and without findings unless the job has ended with them.
v1::Job SummaryOf(const JobRecords& job);

// May replay the plan, which can take long. In the loop, use Jobs::View.
v1::Job ViewOf(const JobRecords& job);

}  // namespace faultline::coordinator
