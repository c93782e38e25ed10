#include "coordinator/core/repository_access_check.h"

#include <algorithm>

#include "coordinator/core/waiting.h"

namespace faultline::coordinator {
namespace {

using scheduler::Mismatch;

// The limit on checks in one step of the event loop, since each scans all of a tenant's runners.
// Further checks wait for later steps.
constexpr int kMaxChecksPerStep = 8;

}  // namespace

absl::Status RepositoryAccessCheck::Watch(Batch& batch, const std::set<TaskId>& first_tasks) {
  for (const TaskId& task : first_tasks) {
    if (!IsUnservable(task)) continue;
    RETURN_IF_ERROR(RequeueIfPossibleSymlink(batch, task).status());
    if (IsUnservable(task)) watched_.emplace_back(batch.now().steady + grace_, task);
  }
  return absl::OkStatus();
}

absl::Status RepositoryAccessCheck::RefuseDueJobs(Batch& batch) {
  const absl::Time now = batch.now().steady;
  for (int checks = 0; checks < kMaxChecksPerStep && NextDeadline() <= now; ++checks) {
    const TaskId task = std::move(watched_.front().second);
    watched_.pop_front();
    RETURN_IF_ERROR(RefuseIfUnreadable(batch, task));
  }
  return absl::OkStatus();
}

absl::Time RepositoryAccessCheck::NextDeadline() const {
  return watched_.empty() ? absl::InfiniteFuture() : watched_.front().first;
}

bool RepositoryAccessCheck::IsUnservable(const TaskId& task) const {
  const scheduler::Requirements* requirements = tasks_.queue().RequirementsOf(task);
  return requirements != nullptr && !fleet_.CanServe(task.tenant, *requirements);
}

absl::StatusOr<bool> RepositoryAccessCheck::RequeueIfPossibleSymlink(Batch& batch,
                                                                     const TaskId& task) {
  const scheduler::Requirements* requirements = tasks_.queue().RequirementsOf(task);
  if (requirements == nullptr || requirements->any_folder ||
      !requirements->repository.starts_with('/') ||
      fleet_.ClosestMismatch(task.tenant, *requirements) != Mismatch::kRepository) {
    return false;
  }
  ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(JobOf(task)));
  batch.Change(*job).set_try_any_folder(true);
  for (const TaskRecord& each : job->tasks) tasks_.Requeue(*job, each.number());
  return true;
}

absl::Status RepositoryAccessCheck::RefuseIfUnreadable(Batch& batch, const TaskId& task) {
  ASSIGN_OR_RETURN(const bool requeued, RequeueIfPossibleSymlink(batch, task));
  if (requeued) return absl::OkStatus();

  const scheduler::Requirements* requirements = tasks_.queue().RequirementsOf(task);
  if (requirements == nullptr || requirements->priority == scheduler::Priority::kWeekly) {
    return absl::OkStatus();
  }
  const Mismatch closest = fleet_.ClosestMismatch(task.tenant, *requirements);
  // Refuse only if the best-matching runner may not read the repository, or has declined the task
  // (handed it back as one that it cannot run). For any other mismatch the job keeps waiting.
  if (closest != Mismatch::kRepository && closest != Mismatch::kDeclined) return absl::OkStatus();

  ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(JobOf(task)));
  const auto waits = [](const TaskRecord& each) { return each.state() == v1::TASK_STATE_WAITING; };
  if (!std::ranges::all_of(job->tasks, waits)) return absl::OkStatus();
  const std::string why = WhyNoRunner(closest, *job, job->tasks.front());
  return jobs_.Refuse(batch, *job, "The job cannot start, as " + why + ".");
}

}  // namespace faultline::coordinator
