#include "coordinator/core/tasks.h"

#include <algorithm>

#include "common/capabilities.h"
#include "common/text.h"
#include "coordinator/core/ledger.h"

namespace faultline::coordinator {
namespace {

TaskId IdOf(const JobRecords& job, const TaskRecord& task) {
  return {job.id.tenant, job.id.number, task.number()};
}

bool CostsARetry(const Attempt& attempt) {
  return attempt.ending() == Attempt::ENDING_FAULT || attempt.ending() == Attempt::ENDING_EXPIRED;
}

Attempt::Ending EndingOf(const v1::Completion& completion) {
  if (!completion.has_result()) return Attempt::ENDING_HANDED_BACK;
  return completion.result().has_fault() ? Attempt::ENDING_FAULT : Attempt::ENDING_ACCEPTED;
}

// The stand-in for the sandbox time of an attempt whose runner reports none.
absl::Duration TimeHeld(const TaskRecord& task, absl::Time until) {
  if (!task.task().has_run()) return absl::ZeroDuration();
  return until - FromProto(task.attempts().rbegin()->start_time());
}

}  // namespace

std::string RunnerKey(std::string_view tenant, std::string_view runner_id) {
  return fmt::format("{}/{}", tenant, runner_id);
}

void Tasks::Restore(const JobRecords& job, absl::Time now) {
  for (const TaskRecord& task : job.tasks) {
    if (task.state() == v1::TASK_STATE_WAITING) Enqueue(job, task);
    if (task.state() == v1::TASK_STATE_RUNNING) {
      const std::string& runner = task.attempts().rbegin()->runner_id();
      leases_.Grant(IdOf(job, task), runner, task.attempts_size(), now);
      queue_.Started(job.id.tenant);
    }
  }
}

void Tasks::Add(Batch& batch, const JobRecords& job, std::string step, v1::Task task) {
  TaskRecord& record = batch.AddTask(job);
  record.set_step(std::move(step));
  record.set_state(v1::TASK_STATE_WAITING);
  *record.mutable_task() = std::move(task);
  Enqueue(job, record);
}

absl::Status Tasks::Drop(Batch& batch, const JobRecords& job, uint32_t number) {
  const TaskRecord& task = job.tasks.at(number - 1);
  if (task.state() == v1::TASK_STATE_RUNNING) {
    losers_.insert(task.attempts().rbegin()->runner_id());
    return EndAttempt(batch, IdOf(job, task),
                      {Attempt::ENDING_REVOKED, TimeHeld(task, batch.now().wall)});
  }
  if (task.state() == v1::TASK_STATE_WAITING) {
    queue_.Remove(IdOf(job, task));
    batch.Change(job, number).set_state(v1::TASK_STATE_DROPPED);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<TaskId>> Tasks::LeaseNext(Batch& batch,
                                                       const scheduler::Offer& offer) {
  std::optional<TaskId> id = queue_.Take(offer);
  if (!id) return id;

  ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(JobOf(*id)));
  TaskRecord& task = batch.Change(*job, id->number);
  task.set_state(v1::TASK_STATE_RUNNING);
  Attempt& attempt = *task.add_attempts();
  attempt.set_runner_id(offer.runner);
  *attempt.mutable_start_time() = ToProto(batch.now().wall);

  leases_.Grant(*id, offer.runner, task.attempts_size(), batch.now().steady);
  queue_.Started(id->tenant);
  return id;
}

absl::Status Tasks::Complete(Batch& batch, const TaskId& id, const v1::Completion& completion) {
  return EndAttempt(
      batch, id, {EndingOf(completion), FromProto(completion.sandbox_time()), completion.result()});
}

absl::Status Tasks::ExpireLeases(Batch& batch) {
  for (const TaskId& id : leases_.TakeExpired(batch.now().steady)) {
    ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(JobOf(id)));
    const absl::Time last_heard = batch.now().wall - (batch.now().steady - leases_.Of(id).renewed);
    AttemptEnd end = {Attempt::ENDING_EXPIRED, TimeHeld(job->tasks.at(id.number - 1), last_heard)};
    end.result.set_fault("the runner fell silent");
    RETURN_IF_ERROR(EndAttempt(batch, id, std::move(end)));
  }
  return absl::OkStatus();
}

void Tasks::Enqueue(const JobRecords& job, const TaskRecord& task) {
  scheduler::Needs needs = {.capabilities = CapabilitiesNeededBy(task.task())};
  const std::string& runner_id = job.job().spec().runner_id();
  if (!runner_id.empty()) needs.runner = RunnerKey(job.id.tenant, runner_id);
  queue_.Add(IdOf(job, task), needs);
  queue_grew_ = true;
}

absl::Status Tasks::EndAttempt(Batch& batch, const TaskId& id, AttemptEnd end) {
  ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(JobOf(id)));
  TaskRecord& task = batch.Change(*job, id.number);
  leases_.Release(id);
  queue_.Stopped(id.tenant);

  Attempt& attempt = *task.mutable_attempts()->rbegin();
  attempt.set_ending(end.ending);
  attempt.set_fault(end.result.fault());
  *attempt.mutable_end_time() = ToProto(batch.now().wall);
  BookUsage(batch, *job, task, end.sandbox_time);
  if (CostsARetry(attempt)) {
    batch.Note(fmt::format("job {}/{} step {} attempt {} on {}: {}", id.tenant, id.job, task.step(),
                           task.attempts_size(), attempt.runner_id(), attempt.fault()));
  }

  if (end.ending == Attempt::ENDING_REVOKED) {
    task.set_state(v1::TASK_STATE_DROPPED);
  } else if (end.ending != Attempt::ENDING_ACCEPTED && MayRetry(task)) {
    task.set_state(v1::TASK_STATE_WAITING);
    Enqueue(*job, task);
  } else {
    task.set_state(v1::TASK_STATE_DONE);
    *task.mutable_result() = std::move(end.result);
    jobs_with_results_.insert(job->id);
  }
  return absl::OkStatus();
}

bool Tasks::MayRetry(const TaskRecord& task) const {
  return !CostsARetry(*task.attempts().rbegin()) ||
         std::ranges::count_if(task.attempts(), CostsARetry) < max_attempts_;
}

}  // namespace faultline::coordinator
