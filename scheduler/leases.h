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

// One process of one runner.
struct Holder {
  std::string runner;
  std::string session;

  auto operator<=>(const Holder&) const = default;
};

struct Lease {
  Holder holder;
  uint32_t attempt = 0;
  // No renewal takes it past this.
  absl::Time deadline;
  // The holder has vouched for its work from `since` until `renewed`.
  absl::Time renewed;
  absl::Time since;
};

// Who holds which task, and until when. A task has at most one lease.
class Leases {
 public:
  explicit Leases(absl::Duration duration) : duration_(duration) {}

  void Grant(const TaskId& task, const Lease& lease);

  // The fence: whether this very attempt, in these hands, is the task's current one.
  bool IsCurrent(const TaskId& task, const Holder& holder, uint32_t attempt) const;

  // These require that the task has a lease.
  const Lease& Of(const TaskId& task) const { return leases_.at(task); }
  void Renew(const TaskId& task, absl::Time now);
  // Like Renew, but nobody vouches for the time until now.
  void RenewAfterGap(const TaskId& task, absl::Time now);
  void Release(const TaskId& task);

  // Starts every lease afresh for its whole duration, even past its deadline.
  void ExtendAllAfterOutage(absl::Time now);

  std::vector<TaskId> HeldBy(const Holder& holder) const;
  // In any of its sessions.
  std::vector<TaskId> HeldByRunner(const std::string& runner) const;
  std::size_t size() const { return leases_.size(); }

  // The tasks whose leases have run out. Each must then be released.
  std::vector<TaskId> TakeExpired(absl::Time now) { return expiry_.TakeDue(now); }
  absl::Time NextExpiry() const { return expiry_.Next(); }

 private:
  absl::Duration duration_;
  std::map<TaskId, Lease> leases_;
  std::map<Holder, std::set<TaskId>> by_holder_;
  Deadlines<TaskId> expiry_;
};

}  // namespace faultline::scheduler
