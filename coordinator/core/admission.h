// Admission control: the limits on a tenant's jobs and running tasks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "coordinator/core/ledger.h"
#include "coordinator/core/options.h"
#include "scheduler/queue.h"

namespace faultline::coordinator {

// Returns an error if the tenant may not start the job, because it is suspended, has too many open
// jobs, or has used too much of its monthly quota of sandbox time. Weekly (scheduled, low-priority)
// jobs are refused sooner than others. Otherwise returns a warning to add to the job, or an empty
// string.
absl::StatusOr<std::string> AdmitJob(const QuotaUsage& quota_usage, scheduler::Priority priority,
                                     uint32_t open_jobs, const CoreOptions& options);

// Returns ResourceExhausted if the tenant's open jobs already take too much of the coordinator's
// RAM. `open_bytes` is their total size.
absl::Status CheckRoomForJob(const std::string& tenant, std::size_t open_bytes,
                             const CoreOptions& options);

// Returns the reason to abort a job that has grown to `job_bytes`, or nullopt if it may continue.
std::optional<std::string> WhyTooLarge(std::size_t job_bytes, std::size_t open_bytes,
                                       const CoreOptions& options);

scheduler::ConcurrencyLimits ConcurrencyLimitsOf(const QuotaUsage& quota_usage,
                                                 const CoreOptions& options);

}  // namespace faultline::coordinator
