#pragma once

#include <string>

#include "coordinator/core/core.h"

namespace faultline::coordinator {

// Why none of the job's tasks is running, as a phrase for its submitter. Empty if one is.
absl::StatusOr<std::string> WhyWaiting(const JobRecords& job, const Turn& turn);

// The same for a task that no runner can take now. `nearest` is from Fleet::ClosestMismatch.
std::string WhyNoRunner(scheduler::Mismatch closest, const JobRecords& job, const TaskRecord& task);

}  // namespace faultline::coordinator
