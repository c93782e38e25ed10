#include "coordinator/core/core.h"

#include <algorithm>

#include "coordinator/core/jobs.h"

namespace faultline::coordinator {

Core::Core(const CoreOptions& options, uint64_t epoch)
    : tasks_(options.lease_duration, static_cast<int>(options.max_attempts)),
      runners_(options.lease_duration, epoch) {}

absl::StatusOr<Core> Core::Recover(const Reader& store, const CoreOptions& options, uint64_t epoch,
                                   Moment now) {
  std::vector<JobId> open;
  RETURN_IF_ERROR(store.Scan({.prefix = keys::kAllOpenJobs}, [&](std::string_view key, auto) {
    open.push_back(keys::JobIn(key));
    return true;
  }));

  Core core(options, epoch);
  for (const JobId& id : open) {
    ASSIGN_OR_RETURN(const JobRecords job, LoadJob(store, id));
    core.tasks_.Restore(job, now.steady);
  }
  return core;
}

absl::StatusOr<Effects> Core::Step(const Reader& store, std::vector<Event> events, Moment now) {
  Batch batch(store, now);
  // Events come first: a renewal that waited for a slow commit is not the runner's silence.
  for (Event& event : events) RETURN_IF_ERROR(Handle(std::move(event), batch));
  RETURN_IF_ERROR(tasks_.ExpireLeases(batch));

  for (const JobId& id : tasks_.TakeJobsWithNewResults()) {
    ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(id));
    if (job->open()) RETURN_IF_ERROR(Advance(*job, runners_.SlotsFor(*job, tasks_), batch, tasks_));
  }
  RETURN_IF_ERROR(runners_.Dispatch(batch, tasks_));
  return std::move(batch).Finish();
}

absl::Time Core::NextDeadline() const {
  return std::min(tasks_.leases().NextExpiry(), runners_.NextDeadline());
}

absl::Status Core::Handle(Event event, Batch& batch) {
  struct Route {
    Core& core;
    Batch& batch;

    absl::Status operator()(CreateJob& create) const {
      return coordinator::Handle(std::move(create), batch, core.tasks_);
    }
    absl::Status operator()(CancelJob& cancel) const {
      return coordinator::Handle(std::move(cancel), batch, core.tasks_);
    }
    absl::Status operator()(Exchange& exchange) const {
      return core.runners_.Handle(std::move(exchange), batch, core.tasks_);
    }
    absl::Status operator()(const HangUp& hang_up) const {
      core.runners_.Handle(hang_up, batch);
      return absl::OkStatus();
    }
  };
  return std::visit(Route{*this, batch}, event);
}

}  // namespace faultline::coordinator
