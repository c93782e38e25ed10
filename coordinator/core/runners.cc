#include "coordinator/core/runners.h"

#include <algorithm>

#include "common/limits.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kLongestWait = absl::Seconds(20);

// Keeps a reply under the message limit. What does not fit goes with the next.
constexpr std::size_t kGrantBytesPerReply = 16 * kMebibyte;

}  // namespace

absl::Status Runners::Handle(Exchange event, Batch& batch, Tasks& tasks) {
  const v1::ExchangeRequest& request = event.request;
  const std::string key = RunnerKey(event.tenant, request.runner_id());
  Runner& runner = runners_[key];
  if (request.sequence() <= runner.sequence) {
    batch.Send(std::move(event.reply), absl::AbortedError("a later exchange overtook this one"));
    return absl::OkStatus();
  }
  if (runner.call) Answer(runner, absl::AbortedError("a later exchange replaced this one"), batch);

  runner.sequence = request.sequence();
  runner.offer.runner = key;
  runner.offer.tenant = event.tenant;
  if (request.has_profile()) SetProfile(runner, request.profile());

  for (const v1::Completion& completion : request.completions()) {
    if (const std::optional<TaskId> task = CurrentTask(completion.lease(), runner, tasks)) {
      RETURN_IF_ERROR(tasks.Complete(batch, *task, completion));
    }
  }

  Call& call = runner.call.emplace(Call{.reply = std::move(event.reply)});
  for (const v1::LeaseId& lease : request.running()) {
    if (const std::optional<TaskId> task = CurrentTask(lease, runner, tasks)) {
      tasks.Renew(*task, batch.now().steady);
      call.running.emplace(*task, lease.attempt());
    } else {
      *call.response.add_revoked() = lease;
    }
  }
  call.draining = request.draining();
  call.response.set_profile_wanted(runner.slots == 0);
  // A profile is answered at once too, so that a new runner knows that it was accepted.
  call.due = !request.completions().empty() || request.has_profile() || runner.slots == 0 ||
             (call.draining && call.running.empty());

  if (call.draining) {
    // Grants that never arrived would only be handed back.
    for (const TaskId& task : tasks.leases().HeldBy(key)) {
      if (!call.running.contains(task)) RETURN_IF_ERROR(tasks.Complete(batch, task, {}));
    }
  }
  deadlines_.Set(key, batch.now().steady + std::min(lease_duration_ / 3, kLongestWait));
  to_serve_.insert(key);
  return absl::OkStatus();
}

void Runners::Handle(const HangUp& event, Batch& batch) {
  const auto found = runners_.find(RunnerKey(event.tenant, event.runner_id));
  if (found == runners_.end()) return;
  Runner& runner = found->second;
  if (runner.call && runner.sequence == event.sequence) {
    Answer(runner, absl::CancelledError("the runner hung up"), batch);
  }
}

absl::Status Runners::Dispatch(Batch& batch, Tasks& tasks) {
  for (const std::string& key : deadlines_.TakeDue(batch.now().steady)) {
    Runner& runner = runners_.at(key);
    if (runner.call) {
      runner.call->due = true;
      to_serve_.insert(key);
    } else {
      SetProfile(runner, {});
      runners_.erase(key);
    }
  }

  // Runners that have been waiting come first, so that work spreads over the fleet.
  if (tasks.TakeQueueGrew()) {
    for (auto next = idle_.begin(); next != idle_.end() && !tasks.queue().empty();) {
      RETURN_IF_ERROR(Serve(runners_.at(*next++), batch, tasks));
    }
  }
  to_serve_.merge(tasks.TakeRunnersWithLostLeases());
  for (const std::string& key : std::exchange(to_serve_, {})) {
    const auto found = runners_.find(key);
    if (found != runners_.end() && found->second.call) {
      RETURN_IF_ERROR(Serve(found->second, batch, tasks));
    }
  }
  return absl::OkStatus();
}

int Runners::SlotsFor(const JobRecords& job, const Tasks& tasks) const {
  const std::string& tenant = job.id.tenant;
  if (const std::string& id = job.job().spec().runner_id(); !id.empty()) {
    const auto runner = runners_.find(RunnerKey(tenant, id));
    return runner == runners_.end() ? 1 : std::max(runner->second.slots, 1);
  }
  const auto slots = shared_slots_.find(tenant);
  if (slots == shared_slots_.end()) return 1;
  const auto own = std::ranges::count(job.tasks, v1::TASK_STATE_RUNNING, &TaskRecord::state);
  return std::max(slots->second - tasks.queue().running(tenant) + static_cast<int>(own), 1);
}

std::optional<TaskId> Runners::CurrentTask(const v1::LeaseId& lease, const Runner& runner,
                                           const Tasks& tasks) const {
  TaskId task = {lease.tenant(), ParseJobId(lease.tenant(), lease.job_id()).number, lease.task()};
  if (lease.epoch() != epoch_) return std::nullopt;
  if (!tasks.leases().IsCurrent(task, runner.offer.runner, lease.attempt())) return std::nullopt;
  return task;
}

v1::LeaseId Runners::LeaseIdOf(const TaskId& task, uint32_t attempt) const {
  v1::LeaseId lease;
  lease.set_tenant(task.tenant);
  lease.set_job_id(std::to_string(task.job));
  lease.set_task(task.number);
  lease.set_attempt(attempt);
  lease.set_epoch(epoch_);
  return lease;
}

void Runners::SetProfile(Runner& runner, const v1::RunnerProfile& profile) {
  int& shared = shared_slots_[runner.offer.tenant];
  if (!runner.offer.dedicated) shared -= runner.slots;
  runner.slots = static_cast<int>(profile.slots());
  runner.offer.dedicated = profile.dedicated();
  if (!runner.offer.dedicated) shared += runner.slots;

  runner.offer.capabilities.assign(profile.capabilities().begin(), profile.capabilities().end());
  std::ranges::sort(runner.offer.capabilities);
}

absl::Status Runners::Serve(Runner& runner, Batch& batch, Tasks& tasks) {
  const std::string& key = runner.offer.runner;
  Call& call = *runner.call;
  for (const auto& [task, attempt] : call.running) {
    if (!tasks.leases().IsCurrent(task, key, attempt)) {
      *call.response.add_revoked() = LeaseIdOf(task, attempt);
    }
  }

  const int held = static_cast<int>(tasks.leases().HeldBy(key).size());
  int free_slots = call.draining ? 0 : runner.slots - held;
  for (; free_slots > 0; --free_slots) {
    ASSIGN_OR_RETURN(const std::optional<TaskId> leased, tasks.LeaseNext(batch, runner.offer));
    if (!leased) break;
  }
  RETURN_IF_ERROR(GrantUnmentioned(runner, batch, tasks));

  if (call.due || !call.response.grants().empty() || !call.response.revoked().empty()) {
    *call.response.mutable_lease_duration() = ToProto(lease_duration_);
    Answer(runner, std::move(call.response), batch);
  } else if (free_slots > 0) {
    idle_.insert(key);
  }
  return absl::OkStatus();
}

// New leases and those whose grant was lost on the way are one case.
absl::Status Runners::GrantUnmentioned(Runner& runner, Batch& batch, Tasks& tasks) {
  Call& call = *runner.call;
  std::size_t bytes = 0;
  for (const TaskId& task : tasks.leases().HeldBy(runner.offer.runner)) {
    const uint32_t attempt = tasks.leases().Of(task).attempt;
    const auto mentioned = call.running.find(task);
    if (mentioned != call.running.end() && mentioned->second == attempt) continue;
    tasks.Renew(task, batch.now().steady);
    if (bytes > kGrantBytesPerReply) continue;

    ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(JobOf(task)));
    v1::Grant& grant = *call.response.add_grants();
    *grant.mutable_lease() = LeaseIdOf(task, attempt);
    *grant.mutable_task() = job->tasks.at(task.number - 1).task();
    bytes += grant.ByteSizeLong();
  }
  return absl::OkStatus();
}

void Runners::Answer(Runner& runner, absl::StatusOr<v1::ExchangeResponse> response, Batch& batch) {
  batch.Send(std::move(runner.call->reply), std::move(response));
  runner.call.reset();
  idle_.erase(runner.offer.runner);
  deadlines_.Set(runner.offer.runner, batch.now().steady + lease_duration_);
}

}  // namespace faultline::coordinator
