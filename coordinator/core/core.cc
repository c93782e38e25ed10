#include "coordinator/core/core.h"

#include <algorithm>

#include "coordinator/core/admission.h"
#include "coordinator/core/requirements.h"

namespace faultline::coordinator {

void RunIsolated(Batch& batch, absl::FunctionRef<absl::Status()> part) {
  absl::Status status = batch.Atomically(part);
  if (IsStoreFailure(status)) batch.observations().errors.push_back(std::move(status));
}

Core::Core(const CoreOptions& options, uint64_t epoch)
    : options_(options),
      open_jobs_{.cache = JobCache(options.cached_job_bytes)},
      tasks_(options, epoch),
      exchanges_(options.lease_duration, epoch) {}

absl::StatusOr<Core> Core::Recover(const Reader& store, const CoreOptions& options, uint64_t epoch,
                                   Moment now, std::unique_ptr<JobObserver> observer) {
  Core core(options, epoch);
  core.observer_ = std::move(observer);
  ASSIGN_OR_RETURN(const std::vector<JobId> open, ListOpenJobs(store, keys::kAllOpenJobs));
  for (const JobId& id : open) {
    absl::StatusOr<JobRecords> stored = LoadJob(store, id);
    if (absl::IsNotFound(stored.status())) continue;
    RETURN_IF_ERROR(stored.status());
    LoadedJob job(*std::move(stored));
    if (!job.records().open()) continue;
    core.open_jobs_.bytes_by_tenant[id.tenant] += job.Bytes();
    core.jobs_.Restore(job, options, now);
    core.tasks_.Restore(job.records(), now);
  }
  return core;
}

absl::StatusOr<Effects> Core::Step(const Reader& store, const std::vector<Event>& events,
                                   Moment now) {
  Batch batch(store, now, &open_jobs_);
  Turn turn = {batch, options_, jobs_, tasks_, fleet_, exchanges_};
  RETURN_IF_ERROR(tasks_.BeginStep(batch));
  RETURN_IF_ERROR(jobs_.ResumeRestored(turn));
  // Events come before expiry: a renewal that waited for a slow commit is not the runner's silence.
  for (const Event& event : events) {
    RunIsolated(batch, [&] { return event(turn); });
    RETURN_IF_ERROR(batch.store_status());
  }
  RETURN_IF_ERROR(tasks_.Expire(batch));
  RETURN_IF_ERROR(AdvanceJobs(turn));
  RETURN_IF_ERROR(jobs_.Expire(turn));
  RETURN_IF_ERROR(unreadable_.Check(turn));
  RETURN_IF_ERROR(NotifyObserver(turn));
  // What is left are the tasks that were dropped since, whose jobs may be erased by the next turn.
  tasks_.news().stirred_jobs.clear();
  RETURN_IF_ERROR(RelaxAntiAffinity(turn));
  UpdateAllowances(turn);
  RETURN_IF_ERROR(exchanges_.Dispatch(turn));
  RETURN_IF_ERROR(jobs_.StartReplays(turn));
  RETURN_IF_ERROR(batch.store_status());
  return std::move(batch).Finish();
}

absl::Time Core::NextDeadline() const {
  return std::min({jobs_.NextDeadline(), tasks_.NextDeadline(), exchanges_.NextDeadline(),
                   quota_checks_.Next(), unreadable_.NextDeadline(),
                   observer_ ? observer_->NextDeadline() : absl::InfiniteFuture()});
}

absl::Status Core::AdvanceJobs(Turn& turn) {
  for (const JobId& id : std::exchange(tasks_.news().stirred_jobs, {})) {
    ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(id));
    if (job->open()) RETURN_IF_ERROR(jobs_.Advance(*job, turn));
  }
  return absl::OkStatus();
}

// A job that the overseer starts can end at once, so this goes on until none has.
absl::Status Core::NotifyObserver(Turn& turn) {
  std::vector<JobId> ended = jobs_.TakeEnded();
  if (!observer_) return absl::OkStatus();
  do {
    for (const JobId& id : ended) {
      ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(id));
      RunIsolated(turn.batch, [&] { return observer_->OnJobEnded(*job, turn); });
    }
    observer_->OnStep(turn);
    ended = jobs_.TakeEnded();
  } while (!ended.empty());
  return absl::OkStatus();
}

// A retry goes to another runner only if there is one.
absl::Status Core::RelaxAntiAffinity(Turn& turn) {
  for (const TaskId& id : std::exchange(tasks_.news().shunning, {})) {
    ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(JobOf(id)));
    const TaskRecord& task = job->tasks.at(id.number - 1);
    scheduler::Requirements requirements = RequirementsOf(*job, task);
    requirements.avoided_runner = task.attempts().rbegin()->runner_id();
    if (!fleet_.CanServe(id.tenant, requirements)) tasks_.Requeue(*job, id.number);
  }
  return absl::OkStatus();
}

void Core::UpdateAllowances(Turn& turn) {
  const Moment& now = turn.batch.now();
  std::set<std::string>& tenants = tasks_.news().stirred_tenants;
  for (std::string& tenant : quota_checks_.TakeDue(now.steady)) tenants.insert(std::move(tenant));
  for (const std::string& tenant : tenants) {
    RunIsolated(turn.batch, [&] {
      ASSIGN_OR_RETURN(const QuotaUsage quota_usage,
                       ReadQuotaUsage(turn.batch, tenant, MonthOf(now.wall)));
      tasks_.SetConcurrencyLimits(tenant, ConcurrencyLimitsOf(quota_usage, options_));
      if (quota_usage.quota_state() != scheduler::QuotaState::kNormal) {
        quota_checks_.Set(tenant, now.steady + absl::Minutes(10));
      }
      return absl::OkStatus();
    });
  }
}

}  // namespace faultline::coordinator
