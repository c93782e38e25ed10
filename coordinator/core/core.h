#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "common/clock.h"
#include "coordinator/core/exchanges.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/job_observer.h"
#include "coordinator/core/jobs.h"
#include "coordinator/core/repository_access_check.h"
#include "coordinator/core/tasks.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {

// What an event works on: the batch that is being built, and the core's memory.
struct Turn {
  Batch& batch;
  const CoreOptions& options;
  Jobs& jobs;
  Tasks& tasks;
  Fleet& fleet;
  Exchanges& exchanges;
};

// The event for a call. An error is the caller's answer. See Event for what it undoes.
template <typename Response, typename Handler>
Event CallEvent(Handler handle, Reply<Response> reply) {
  return [handle = std::move(handle), reply = std::move(reply)](Turn& turn) mutable {
    absl::StatusOr<Response> response = handle(turn);
    absl::Status status = response.status();
    turn.batch.Send(std::move(reply), std::move(response));
    return status;
  };
}

// Runs a part of a turn whose failure must not stop the rest, such as one tenant's. An error that
// is not a refusal is kept for the operator's log.
void RunIsolated(Batch& batch, absl::FunctionRef<absl::Status()> part);

// Every decision of the coordinator. It reads no clock, starts no thread and writes nothing: it
// takes events, a view of the store and the time, and returns what should be done. Memory holds
// only indexes over live work and a cache, so recovery is reloading. Not thread-safe.
class Core {
 public:
  static absl::StatusOr<Core> Recover(const Reader& store, const CoreOptions& options,
                                      uint64_t epoch, Moment now,
                                      std::unique_ptr<JobObserver> observer = nullptr);

  // `store` must show the writes of all earlier steps. Fails only if the store does. Then, or if
  // the writes cannot be committed, this object is ahead of the disk and must be thrown away.
  absl::StatusOr<Effects> Step(const Reader& store, const std::vector<Event>& events, Moment now);

  // When Step should be called even without events, on the steady clock.
  absl::Time NextDeadline() const;

 private:
  Core(const CoreOptions& options, uint64_t epoch);

  absl::Status AdvanceJobs(Turn& turn);
  absl::Status NotifyObserver(Turn& turn);
  absl::Status RelaxAntiAffinity(Turn& turn);
  void UpdateAllowances(Turn& turn);

  CoreOptions options_;
  OpenJobState open_jobs_;
  Jobs jobs_;
  Tasks tasks_;
  Fleet fleet_;
  Exchanges exchanges_;
  RepositoryAccessCheck unreadable_;
  std::unique_ptr<JobObserver> observer_;
  // When to see whether a new month has freed a tenant's weekly work.
  scheduler::Deadlines<std::string> quota_checks_;
};

}  // namespace faultline::coordinator
