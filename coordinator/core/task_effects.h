#pragma once

#include <set>
#include <string>
#include <utility>

#include "coordinator/store/keys.h"
#include "scheduler/leases.h"

namespace faultline::coordinator {

// A tenant's name and a repository's address.
using TenantRepository = std::pair<std::string, std::string>;

// The consequences of changes to tasks, for the rest of `Core`, the coordinator's state machine, to
// act on.
struct TaskEffects {
  void Merge(TaskEffects later) {
    jobs_to_advance.merge(later.jobs_to_advance);
    changed_tenants.merge(later.changed_tenants);
    revoked_holders.merge(later.revoked_holders);
    queued_retries.merge(later.queued_retries);
    queued_first_tasks.merge(later.queued_first_tasks);
    queued_repositories.merge(later.queued_repositories);
  }

  // Jobs in which an attempt at a task has ended, and which must now decide what to do next. An
  // attempt that ended because the job no longer needed the task does not count.
  std::set<JobId> jobs_to_advance;
  // Tenants with a task that was queued or has stopped running.
  std::set<std::string> changed_tenants;
  // Runner processes that are still working on a lease that has ended.
  std::set<scheduler::SessionId> revoked_holders;
  // Tasks that were queued for a retry, and must not go to the runner on which they last failed.
  std::set<scheduler::TaskId> queued_retries;
  // Queued tasks that are the first of their job.
  std::set<scheduler::TaskId> queued_first_tasks;
  // The repositories of the tasks that these changes queued.
  std::set<TenantRepository> queued_repositories;
};

}  // namespace faultline::coordinator
