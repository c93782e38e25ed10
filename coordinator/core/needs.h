// From a job's spec to the scheduler's terms.
#pragma once

#include <string>
#include <string_view>

#include "coordinator/store/job_records.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

scheduler::Priority PriorityOf(const v1::JobSpec& spec);

scheduler::Needs NeedsOf(const JobRecords& job, const TaskRecord& task);

// The time that the task's own timeouts allow it.
absl::Duration StatedTime(const v1::Task& task);

// One spelling for all addresses of a repository: `host/path` or `/path`, in lower case.
std::string CanonicalRepository(std::string_view url);

bool IsPinned(const v1::Tenant& tenant, std::string_view url);

}  // namespace faultline::coordinator
