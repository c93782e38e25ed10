// Derives the scheduler's view of a task from the task and its job's spec.
#pragma once

#include <string>
#include <string_view>

#include "coordinator/store/job_records.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

scheduler::Priority PriorityOf(const v1::JobSpec& spec);

scheduler::Requirements RequirementsOf(const JobRecords& job, const TaskRecord& task);

// Converts a repository's address, or a runner's --allow-repo prefix, to the form that the
// scheduler compares.
std::string RepositoryKey(std::string_view url);

// Returns the sum of the timeouts of the task's setup, build, services and test, up to 72 hours.
absl::Duration StatedTime(const v1::Task& task);

}  // namespace faultline::coordinator
