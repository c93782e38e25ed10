#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/core/batch.h"
#include "coordinator/core/options.h"
#include "coordinator/core/task_effects.h"
#include "faultline/v1/runner_service.pb.h"
#include "scheduler/leases.h"
#include "scheduler/queue.h"

namespace faultline::coordinator {

using scheduler::Holder;
using scheduler::TaskId;

// The life of a task. Every change of state goes through here, and changes the record in the batch
// together with the queue and the leases in memory.
//
//   waiting ──lease──► running ──result──► done
//      ▲                  │
//      └── fault, expiry ─┘        waiting, running ──► dropped
//          or hand-back            done ──discard──► dropped
class Tasks {
 public:
  Tasks(const CoreOptions& options, uint64_t epoch)
      : options_(options), epoch_(epoch), leases_(options.lease_duration) {}

  const scheduler::Queue& queue() const { return queue_; }
  const scheduler::Leases& leases() const { return leases_; }

  // Returns the effects of all changes since the last call.
  TaskEffects TakeEffects() { return std::exchange(effects_, {}); }

  // Indexes a stored job's unfinished tasks. Leases start afresh, so that downtime expires none.
  void Restore(const JobRecords& job, const Moment& now);

  void Add(Batch& batch, const JobRecords& job, std::string step, v1::Task task);

  // Does nothing to a task that is done or dropped.
  absl::Status Drop(Batch& batch, const JobRecords& job, uint32_t number);

  // Like Drop, and a task that is done loses its result too.
  absl::Status Discard(Batch& batch, const JobRecords& job, uint32_t number);

  // Queues a waiting task anew, with what it needs now and shunning no runner.
  void Requeue(const JobRecords& job, uint32_t number);

  void SetConcurrencyLimits(const std::string& tenant, scheduler::ConcurrencyLimits limits) {
    queue_.SetConcurrencyLimits(tenant, limits);
  }

  // Leases the next task that the offer meets, if there is one.
  absl::StatusOr<std::optional<TaskId>> LeaseNext(Batch& batch, const scheduler::Offer& offer);

  // These require that the task has a lease, and that the caller has checked the fence.
  void Renew(const TaskId& id, absl::Time now) { leases_.Renew(id, now); }
  // For a grant that is sent again: the runner has done no work on it so far.
  void RenewAfterGap(const TaskId& id, absl::Time now) { leases_.RenewAfterGap(id, now); }
  // `problem` is why the runner is now unfit for work, if it is.
  absl::Status Complete(Batch& batch, const TaskId& id, const v1::Completion& completion,
                        const std::string& problem = "");
  // Queues the task again, at no cost in retries, for runners whose offers lack the key.
  absl::Status Decline(Batch& batch, const TaskId& id, const v1::Completion& completion,
                       std::string declined_by);

  // Ends a lease at no cost to the task. Requires that there is one.
  absl::Status RevokeLease(Batch& batch, const TaskId& id);

  // Comes first in each turn. If the coordinator has stood still, that is no runner's silence, so
  // leases start afresh. Those from before the store was restored from a backup end.
  absl::Status BeginStep(Batch& batch);

  // Ends the leases that have run out, and the shunning that has gone on for too long.
  absl::Status Expire(Batch& batch);
  absl::Time NextDeadline() const;

 private:
  struct AttemptEnd {
    v1::AttemptEnding ending;
    // Unset if the runner has not said: then the time that it has vouched for stands in.
    std::optional<absl::Duration> sandbox_time;
    // What the task ends with, unless it is tried again.
    v1::TaskResult result;
  };

  void Enqueue(const JobRecords& job, const TaskRecord& task,
               const std::string& avoided_runner = "");
  void EnqueueAvoidingLastRunner(const JobRecords& job, const TaskRecord& task, const Moment& now);
  void GrantLease(const JobRecords& job, const TaskRecord& task, const Moment& now);
  absl::Status EndAttempt(Batch& batch, const TaskId& id, AttemptEnd end);
  void SetNextState(const JobRecords& job, TaskRecord& task, v1::TaskResult result, Batch& batch);

  CoreOptions options_;
  uint64_t epoch_;
  scheduler::Queue queue_;
  scheduler::Leases leases_;
  scheduler::Deadlines<TaskId> avoid_until_;
  std::vector<TaskId> stale_epoch_tasks_;
  absl::Time last_step_ = absl::InfinitePast();
  TaskEffects effects_;
};

inline JobId JobOf(const TaskId& task) {
  return {task.tenant, task.job};
}

}  // namespace faultline::coordinator
