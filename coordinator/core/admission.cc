#include "coordinator/core/admission.h"

#include <algorithm>

#include "common/limits.h"
#include "common/text.h"

namespace faultline::coordinator {

using scheduler::QuotaState;

absl::StatusOr<std::string> AdmitJob(const QuotaUsage& quota_usage, scheduler::Priority priority,
                                     uint32_t open_jobs, const CoreOptions& options) {
  constexpr absl::StatusCode kExhausted = absl::StatusCode::kResourceExhausted;
  const std::string& name = quota_usage.tenant.name();
  if (quota_usage.tenant.state() != v1::Tenant::STATE_ACTIVE) {
    return Error(absl::StatusCode::kFailedPrecondition, "the tenant {} is suspended", name);
  }

  const bool weekly = priority == scheduler::Priority::kWeekly;
  const uint32_t limit = weekly ? options.max_open_jobs / 2 : options.max_open_jobs;
  if (open_jobs >= limit) {
    return Error(kExhausted, "the tenant {} has {}, and the limit{} is {}; wait for some to end",
                 name, Count(open_jobs, "open job"), weekly ? " for weekly work" : "", limit);
  }

  if (quota_usage.quota_state() == QuotaState::kNormal) return "";
  const std::string used =
      fmt::format("tenant {} has used {} of its monthly quota of {} in sandboxes", name,
                  HumanDuration(quota_usage.billed), HumanDuration(quota_usage.quota()));
  if (quota_usage.quota_state() == QuotaState::kExhausted) {
    return Error(kExhausted, "the {}; ask the operator for more, or wait for the 1st (UTC)", used);
  }
  if (weekly) return Error(kExhausted, "the {}, and weekly work stops at 80%", used);
  return fmt::format("The {}.", used);
}

absl::Status CheckRoomForJob(const std::string& tenant, std::size_t open_bytes,
                             const CoreOptions& options) {
  if (open_bytes < options.max_open_bytes) return absl::OkStatus();
  return Error(absl::StatusCode::kResourceExhausted,
               "the open jobs of the tenant {} take over {} MiB, which is the limit; wait for some "
               "to end",
               tenant, options.max_open_bytes / kMebibyte);
}

std::optional<std::string> WhyTooLarge(std::size_t job_bytes, std::size_t open_bytes,
                                       const CoreOptions& options) {
  if (job_bytes > options.max_job_bytes) {
    return fmt::format(
        "The job's tasks and results take over {} MiB, which is the limit. Split the job, or "
        "narrow "
        "its command to fewer test cases.",
        options.max_job_bytes / kMebibyte);
  }
  const std::size_t limit = options.max_open_bytes + options.max_open_bytes / 2;
  if (open_bytes > limit) {
    return fmt::format(
        "The tenant's open jobs grew past {} MiB, which is the limit. Run the job again when fewer "
        "are open.",
        limit / kMebibyte);
  }
  return std::nullopt;
}

scheduler::ConcurrencyLimits ConcurrencyLimitsOf(const QuotaUsage& quota_usage,
                                                 const CoreOptions& options) {
  scheduler::ConcurrencyLimits limits;
  if (const uint32_t limit = quota_usage.tenant.limits().max_running(); limit > 0) {
    limits.tasks = static_cast<int>(std::min<uint32_t>(limit, limits.tasks));
  }
  const bool within_quota = quota_usage.quota_state() == QuotaState::kNormal;
  limits.weekly_tasks = within_quota ? static_cast<int>(options.max_weekly_tasks) : 0;
  return limits;
}

}  // namespace faultline::coordinator
