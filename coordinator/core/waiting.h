// Explains to a job's submitter why its tasks are not running. Each result is a lower-case phrase.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/options.h"
#include "scheduler/queue.h"

namespace faultline::coordinator {

// For a task that the tenant's concurrency limits hold back.
absl::StatusOr<std::string> WhyHeldBack(const Batch& batch, const std::string& tenant,
                                        const scheduler::Queue& queue, const CoreOptions& options);

// For a task that no runner can take. `closest` is the requirement that the best-matching runner
// fails to meet (see Fleet::ClosestMismatch).
std::string WhyNoRunner(scheduler::Mismatch closest, const JobRecords& job, const TaskRecord& task);

}  // namespace faultline::coordinator
