#include "coordinator/core/admission.h"

#include <algorithm>

#include "common/text.h"

namespace faultline::coordinator {

using scheduler::QuotaState;

absl::StatusOr<std::string> AdmitJob(const Standing& standing, scheduler::Priority priority,
                                     uint32_t open_jobs, const CoreOptions& options) {
  constexpr absl::StatusCode kExhausted = absl::StatusCode::kResourceExhausted;
  const std::string& name = standing.tenant.name();
  if (standing.tenant.state() != v1::Tenant::STATE_ACTIVE) {
    return Error(absl::StatusCode::kFailedPrecondition, "the tenant {} is suspended", name);
  }

  const bool weekly = priority == scheduler::Priority::kWeekly;
  const uint32_t most = weekly ? options.max_open_jobs / 2 : options.max_open_jobs;
  if (open_jobs >= most) {
    return Error(kExhausted, "the tenant {} has {}, and the limit{} is {}; wait for some to end",
                 name, Count(open_jobs, "open job"), weekly ? " for weekly work" : "", most);
  }

  if (standing.quota_state() == QuotaState::kAmple) return "";
  const std::string used =
      fmt::format("tenant {} has used {} of its monthly quota of {} in sandboxes", name,
                  HumanDuration(standing.billed), HumanDuration(standing.quota()));
  if (standing.quota_state() == QuotaState::kSpent) {
    return Error(kExhausted, "the {}; ask the operator for more, or wait for the 1st (UTC)", used);
  }
  if (weekly) return Error(kExhausted, "the {}, and weekly work stops at 80%", used);
  return fmt::format("The {}.", used);
}

scheduler::Allowance AllowanceOf(const Standing& standing, const CoreOptions& options) {
  scheduler::Allowance allowance;
  if (const uint32_t most = standing.tenant.limits().max_running(); most > 0) {
    allowance.tasks = static_cast<int>(std::min<uint32_t>(most, allowance.tasks));
  }
  const bool ample = standing.quota_state() == QuotaState::kAmple;
  allowance.weekly_tasks = ample ? static_cast<int>(options.max_weekly_tasks) : 0;
  return allowance;
}

}  // namespace faultline::coordinator
