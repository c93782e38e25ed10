#pragma once

#include <deque>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "scheduler/task_id.h"

namespace faultline::coordinator {

struct Turn;

// Refuses a new job whose repository the connected runners cannot read, so that a wrong address
// does not wait for the queue's timeout. It waits half a lease first, for a runner that is
// restarting. Weekly jobs and those that have begun wait on, as their repository was read before.
class RepositoryAccessCheck {
 public:
  // Takes in Tasks::News::queued_first, and refuses the jobs that are due.
  absl::Status Check(Turn& turn);
  absl::Time NextDeadline() const;

 private:
  absl::Status Watch(const scheduler::TaskId& task, Turn& turn);

  // Jobs' first tasks, and when to look at each again, earliest first.
  std::deque<std::pair<absl::Time, scheduler::TaskId>> watched_;
};

}  // namespace faultline::coordinator
