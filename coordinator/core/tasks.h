#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "coordinator/core/batch.h"
#include "scheduler/leases.h"
#include "scheduler/queue.h"

namespace faultline::coordinator {

using scheduler::TaskId;

// The life of a task. Every change of state goes through here, and changes the record in the batch
// together with the queue and the leases in memory.
//
//   waiting ──lease──► running ──result──► done
//      ▲                  │
//      └── fault, expiry ─┘        waiting, running ──► dropped
//          or hand-back
class Tasks {
 public:
  Tasks(absl::Duration lease_duration, int max_attempts)
      : leases_(lease_duration), max_attempts_(max_attempts) {}

  const scheduler::Queue& queue() const { return queue_; }
  const scheduler::Leases& leases() const { return leases_; }

  // Indexes a stored job's unfinished tasks. Leases start afresh, so that downtime expires none.
  void Restore(const JobRecords& job, absl::Time now);

  void Add(Batch& batch, const JobRecords& job, std::string step, v1::Task task);

  // Does nothing to a task that is done or dropped.
  absl::Status Drop(Batch& batch, const JobRecords& job, uint32_t number);

  // Leases the next task that the offer meets, if there is one.
  absl::StatusOr<std::optional<TaskId>> LeaseNext(Batch& batch, const scheduler::Offer& offer);

  // These two require that the caller has checked the fence.
  void Renew(const TaskId& id, absl::Time now) { leases_.Renew(id, now); }
  absl::Status Complete(Batch& batch, const TaskId& id, const v1::Completion& completion);

  absl::Status ExpireLeases(Batch& batch);

  // What has happened since each was last called.
  std::set<JobId> TakeJobsWithNewResults() { return std::exchange(jobs_with_results_, {}); }
  std::set<std::string> TakeRunnersWithLostLeases() { return std::exchange(losers_, {}); }
  bool TakeQueueGrew() { return std::exchange(queue_grew_, false); }

 private:
  struct AttemptEnd {
    Attempt::Ending ending;
    absl::Duration sandbox_time;
    // What the task ends with, unless it is tried again.
    v1::TaskResult result;
  };

  void Enqueue(const JobRecords& job, const TaskRecord& task);
  absl::Status EndAttempt(Batch& batch, const TaskId& id, AttemptEnd end);
  bool MayRetry(const TaskRecord& task) const;

  scheduler::Queue queue_;
  scheduler::Leases leases_;
  int max_attempts_;

  std::set<JobId> jobs_with_results_;
  std::set<std::string> losers_;
  bool queue_grew_ = false;
};

inline JobId JobOf(const TaskId& task) {
  return {task.tenant, task.job};
}

// A runner's name in the scheduler. It holds the tenant, so no tenant can speak for another's.
std::string RunnerKey(std::string_view tenant, std::string_view runner_id);

}  // namespace faultline::coordinator
