#include "coordinator/core/repository_access_check.h"

#include <algorithm>

#include "coordinator/core/core.h"
#include "coordinator/core/waiting.h"

namespace faultline::coordinator {
namespace {

// Each looks at all of a tenant's runners. The rest follow in the next turns.
constexpr int kMaxChecksPerStep = 8;

// Only a runner can tell where a link leads.
bool MayBeALink(const scheduler::Requirements& requirements, scheduler::Mismatch closest) {
  return closest == scheduler::Mismatch::kRepository && requirements.repository.starts_with('/') &&
         !requirements.any_folder;
}

absl::Status TryAnyFolder(const TaskId& task, Turn& turn) {
  ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(JobOf(task)));
  turn.batch.Change(*job).set_try_any_folder(true);
  for (const TaskRecord& each : job->tasks) turn.tasks.Requeue(*job, each.number());
  return absl::OkStatus();
}

absl::Status RefuseIfUnreadable(const TaskId& task, Turn& turn) {
  using scheduler::Mismatch;
  const scheduler::Requirements* requirements = turn.tasks.queue().RequirementsOf(task);
  if (requirements == nullptr) return absl::OkStatus();
  const Mismatch closest = turn.fleet.ClosestMismatch(task.tenant, *requirements);
  if (MayBeALink(*requirements, closest)) return TryAnyFolder(task, turn);
  if (requirements->priority == scheduler::Priority::kWeekly) return absl::OkStatus();
  if (closest != Mismatch::kRepository && closest != Mismatch::kDeclined) return absl::OkStatus();

  ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(JobOf(task)));
  const auto waits = [](const TaskRecord& each) { return each.state() == v1::TASK_STATE_WAITING; };
  if (!std::ranges::all_of(job->tasks, waits)) return absl::OkStatus();
  const std::string why = WhyNoRunner(closest, *job, job->tasks.front());
  return turn.jobs.Refuse(*job, "The job cannot start, as " + why + ".", turn);
}

}  // namespace

absl::Status RepositoryAccessCheck::Check(Turn& turn) {
  const absl::Time now = turn.batch.now().steady;
  for (int checks = 0; checks < kMaxChecksPerStep && NextDeadline() <= now; ++checks) {
    const TaskId task = std::move(watched_.front().second);
    watched_.pop_front();
    RETURN_IF_ERROR(RefuseIfUnreadable(task, turn));
  }
  std::set<TaskId>& queued = turn.tasks.news().queued_first;
  while (!queued.empty()) {
    RETURN_IF_ERROR(Watch(queued.extract(queued.begin()).value(), turn));
  }
  return absl::OkStatus();
}

absl::Time RepositoryAccessCheck::NextDeadline() const {
  return watched_.empty() ? absl::InfiniteFuture() : watched_.front().first;
}

absl::Status RepositoryAccessCheck::Watch(const TaskId& task, Turn& turn) {
  const scheduler::Requirements* requirements = turn.tasks.queue().RequirementsOf(task);
  if (requirements == nullptr || turn.fleet.CanServe(task.tenant, *requirements))
    return absl::OkStatus();
  if (MayBeALink(*requirements, turn.fleet.ClosestMismatch(task.tenant, *requirements))) {
    return TryAnyFolder(task, turn);
  }
  watched_.emplace_back(turn.batch.now().steady + turn.options.lease_duration / 2, task);
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
