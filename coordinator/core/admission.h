// Whether a tenant may have another job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "coordinator/core/ledger.h"
#include "coordinator/core/options.h"
#include "scheduler/queue.h"

namespace faultline::coordinator {

// A refusal, or else a warning for the job, which may be empty.
absl::StatusOr<std::string> AdmitJob(const QuotaUsage& quota_usage, scheduler::Priority priority,
                                     uint32_t open_jobs, const CoreOptions& options);

// Refuses a job while the tenant's open ones take too much memory.
absl::Status CheckRoomForJob(const std::string& tenant, std::size_t open_bytes,
                             const CoreOptions& options);

// The reason to abort a job that has grown to this size, if there is one.
std::optional<std::string> WhyTooLarge(std::size_t job_bytes, std::size_t open_bytes,
                                       const CoreOptions& options);

scheduler::ConcurrencyLimits ConcurrencyLimitsOf(const QuotaUsage& quota_usage,
                                                 const CoreOptions& options);

}  // namespace faultline::coordinator
