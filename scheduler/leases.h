#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "scheduler/deadlines.h"
#include "scheduler/task_id.h"

namespace faultline::scheduler {

struct Lease {
  std::string runner;
  uint32_t attempt = 0;
  // When the runner last vouched for it.
  absl::Time renewed;
};

// Which runner holds which task, and until when. A task has at most one lease.
class Leases {
 public:
  explicit Leases(absl::Duration duration) : duration_(duration) {}

  void Grant(const TaskId& task, const std::string& runner, uint32_t attempt, absl::Time now);

  // The fence: whether this very attempt, in this runner's hands, is the task's current one.
  bool IsCurrent(const TaskId& task, const std::string& runner, uint32_t attempt) const;

  // These require that the task has a lease.
  const Lease& Of(const TaskId& task) const { return leases_.at(task); }
  void Renew(const TaskId& task, absl::Time now);
  void Release(const TaskId& task);

  std::vector<TaskId> HeldBy(const std::string& runner) const;

  // The tasks whose leases have run out. Each must then be released.
  std::vector<TaskId> TakeExpired(absl::Time now) { return expiry_.TakeDue(now); }
  absl::Time NextExpiry() const { return expiry_.Next(); }

 private:
  absl::Duration duration_;
  std::map<TaskId, Lease> leases_;
  std::map<std::string, std::set<TaskId>> by_runner_;
  Deadlines<TaskId> expiry_;
};

}  // namespace faultline::scheduler
