// From a job's spec to the scheduler's terms.
#pragma once

#include "coordinator/store/job_records.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

scheduler::Priority PriorityOf(const v1::JobSpec& spec);

scheduler::Needs NeedsOf(const JobRecords& job, const TaskRecord& task);

// The time that the task's own timeouts allow it.
absl::Duration StatedTime(const v1::Task& task);

}  // namespace faultline::coordinator
