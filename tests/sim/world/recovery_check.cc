#include "tests/sim/world/recovery_check.h"

#include <set>

#include "tests/coordinator/support/events.h"
#include "tests/support/testing.h"

namespace faultline::sim {
namespace {

using coordinator::TaskId;
using testing::Must;

std::size_t Waiting(const scheduler::Queue& queue) {
  std::size_t sum = 0;
  for (const auto& [pool, tasks] : queue.Backlog()) sum += tasks;
  return sum;
}

// The queue cannot list its tasks, so this removes each from a copy and sees whether it shrinks.
std::string DescribeQueue(scheduler::Queue queue, const std::map<JobId, JobRecords>& jobs) {
  std::string text;
  std::size_t left = Waiting(queue);
  for (const auto& [id, job] : jobs) {
    if (!job.open()) continue;
    for (const coordinator::TaskRecord& task : job.tasks) {
      queue.Remove({id.tenant, id.number, task.number()});
      const std::size_t before = std::exchange(left, Waiting(queue));
      if (left < before) text += fmt::format("  {}/{} waits\n", NameOf(id), task.number());
    }
  }
  return text + fmt::format("  {} others wait\n", left);
}

}  // namespace

void RecoveryCheck::Compare(coordinator::Core& live, const coordinator::Reader& disk,
                            uint64_t epoch, Moment now) {
  if (!recovered_) {
    const auto core = Must(coordinator::Core::Recover(disk, world_.options, epoch, now));
    const coordinator::Effects effects = Must(core->Step(disk, testing::SourceOf({}), now));
    Require(effects.writes.empty(), rules::kDiskEqualsMemory,
            "a recovered core finds work that the live one left undone");
    recovered_ = Describe(CoreTestPeer(*core));
  }
  const std::string described = Describe(CoreTestPeer(live));
  Require(described == *recovered_, rules::kDiskEqualsMemory,
          "the live core has\n{}and a recovered one has\n{}", described, *recovered_);
}

std::string RecoveryCheck::Describe(CoreTestPeer core) const {
  const scheduler::Leases& leases = core.tasks.leases();
  const scheduler::Queue& queue = core.tasks.queue();
  std::string text =
      fmt::format("  {} open jobs, {} leases\n", core.jobs.CountOpen(), leases.size());
  for (const auto& [runner, spec] : world_.truth.runners) {
    for (const TaskId& task : leases.HeldByRunner(runner)) {
      const scheduler::Lease& lease = leases.Of(task);
      text += fmt::format("  {}/{}#{} is held by {}\n", NameOf(coordinator::JobOf(task)),
                          task.number, lease.attempt, lease.holder.session);
    }
  }

  std::set<std::string> tenants;
  for (const auto& [id, job] : auditor_.jobs()) {
    if (job.open()) tenants.insert(id.tenant);
  }
  for (const std::string& tenant : tenants) {
    const bool admitted = queue.Admits(tenant, scheduler::Priority::kInteractive);
    text += fmt::format("  {} runs {}{}\n", tenant, queue.running(tenant),
                        admitted ? "" : ", and may run no more");
  }
  return text + DescribeQueue(queue, auditor_.jobs());
}

}  // namespace faultline::sim
