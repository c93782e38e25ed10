#pragma once

#include <deque>
#include <set>
#include <utility>

#include "coordinator/core/batch.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/jobs.h"
#include "coordinator/core/tasks.h"

namespace faultline::coordinator {

// Refuses a new job if no connected runner may read its repository, so that a mistyped address
// fails quickly instead of at the queue timeout. Weekly jobs and jobs that have started are exempt,
// because their repository was readable before.
class RepositoryAccessCheck {
 public:
  // A job is refused only after `grace`, which lets a restarting runner reconnect. The other
  // arguments must outlive this object.
  RepositoryAccessCheck(absl::Duration grace, Jobs& jobs, Tasks& tasks, const Fleet& fleet)
      : grace_(grace), jobs_(jobs), tasks_(tasks), fleet_(fleet) {}

  // `first_tasks` holds the first task of each new job. Starts the grace period for those that no
  // runner can take now.
  absl::Status Watch(Batch& batch, const std::set<TaskId>& first_tasks);

  // Refuses the jobs whose grace period has ended without a runner that may read the repository.
  absl::Status RefuseDueJobs(Batch& batch);
  absl::Time NextDeadline() const;

 private:
  // Whether the task is waiting, and no runner that takes work meets its requirements.
  bool IsUnservable(const TaskId& task) const;
  // If the task's repository is a local path outside the folders that runners may read, it may
  // still be a symbolic link into one of them, which only a runner can tell. In that case this
  // offers the job to every runner that may read some local folder, and returns true.
  absl::StatusOr<bool> RequeueIfPossibleSymlink(Batch& batch, const TaskId& task);
  absl::Status RefuseIfUnreadable(Batch& batch, const TaskId& task);

  const absl::Duration grace_;
  Jobs& jobs_;
  Tasks& tasks_;
  const Fleet& fleet_;
  // The end of each watched task's grace period, earliest first.
  std::deque<std::pair<absl::Time, TaskId>> watched_;
};

}  // namespace faultline::coordinator
