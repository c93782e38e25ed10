#include "coordinator/core/waiting.h"

#include <algorithm>

#include "common/text.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/requirements.h"

namespace faultline::coordinator {
namespace {

using scheduler::Mismatch;

std::string WhatNoRunnerOffers(const v1::Task& task) {
  if (task.has_draft()) return "no connected runner has a model to draft with";
  const v1::Project& project = task.run().project();
  std::vector<std::string> offers;
  if (!project.toolchain().empty()) offers.push_back("the toolchain " + project.toolchain());
  for (const std::string& name : project.fixtures()) offers.push_back("the fixture " + name);
  if (offers.empty()) return "the connected runners are too old for this job";
  return fmt::format("no connected runner offers {}", SummarizeList(offers));
}

std::string WhyDeclined(const TaskRecord& task) {
  const auto last = std::find_if(task.attempts().rbegin(), task.attempts().rend(),
                                 [](const Attempt& each) { return !each.declined_by().empty(); });
  std::string_view reason = last->fault();
  if (reason.ends_with('.')) reason.remove_suffix(1);
  return fmt::format("every suitable runner has declined the task. Runner {} said: {}",
                     last->runner_id(), reason);
}

}  // namespace

std::string WhyNoRunner(Mismatch closest, const JobRecords& job, const TaskRecord& task) {
  const scheduler::Requirements requirements = RequirementsOf(job, task);
  switch (closest) {
    case Mismatch::kHosted:
      return "the repository is pinned to self-hosted runners, and none is connected";
    case Mismatch::kPool:
      return fmt::format("no runner of the pool {} is connected", requirements.pool);
    case Mismatch::kLabels:
      return fmt::format("no connected runner is labelled {}", SummarizeList(requirements.labels));
    case Mismatch::kRepository:
      return fmt::format("no connected runner may read {} (a runner's --allow-repo allows it)",
                         job.job().spec().repository().url());
    case Mismatch::kCapabilities:
      return WhatNoRunnerOffers(TaskOf(job, task));
    case Mismatch::kDeclined:
      return WhyDeclined(task);
    case Mismatch::kNone:
      return "every suitable runner is draining or unhealthy";
    default:
      return "no runner is connected";
  }
}

absl::StatusOr<std::string> WhyHeldBack(const Batch& batch, const std::string& tenant,
                                        const scheduler::Queue& queue, const CoreOptions& options) {
  if (!queue.Admits(tenant, scheduler::Priority::kInteractive)) {
    return fmt::format("the tenant has reached its limit of {}",
                       Count(queue.running(tenant), "running task"));
  }
  // The tenant may still start ordinary tasks, so this one must be weekly work (a scheduled check
  // of stored tests), which has stricter limits.
  ASSIGN_OR_RETURN(const QuotaUsage usage,
                   ReadQuotaUsage(batch, tenant, MonthOf(batch.now().wall)));
  if (usage.quota_state() != scheduler::QuotaState::kNormal) {
    return "weekly work stops at 80% of the monthly quota";
  }
  return fmt::format("weekly work runs at most {} at a time",
                     Count(options.max_weekly_tasks, "task"));
}

}  // namespace faultline::coordinator
