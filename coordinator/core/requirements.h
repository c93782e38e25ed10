// From a job's spec to the scheduler's terms.
#pragma once

#include <string>
#include <string_view>

#include "coordinator/store/job_records.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

scheduler::Priority PriorityOf(const v1::JobSpec& spec);

scheduler::Requirements RequirementsOf(const JobRecords& job, const TaskRecord& task);

// A repository's address or a runner's prefix, as scheduler::Repositories takes it.
std::string RepositoryKey(std::string_view url);

// The time that the task's own timeouts allow it.
absl::Duration StatedTime(const v1::Task& task);

}  // namespace faultline::coordinator
