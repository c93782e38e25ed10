#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/tasks.h"
#include "scheduler/deadlines.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

// The coordinator's side of RunnerService.Exchange. None of this is stored: after a restart each
// runner's next exchange brings it back.
class Runners {
 public:
  Runners(absl::Duration lease_duration, uint64_t epoch)
      : lease_duration_(lease_duration), epoch_(epoch) {}

  // Takes in what the runner reports. The reply is left to Dispatch.
  absl::Status Handle(Exchange event, Batch& batch, Tasks& tasks);
  void Handle(const HangUp& event, Batch& batch);

  // Fills free slots, and replies to each runner that has news or has waited long enough.
  absl::Status Dispatch(Batch& batch, Tasks& tasks);

  absl::Time NextDeadline() const { return deadlines_.Next(); }

  // How many tasks of this job could run at once, were the fleet to do nothing new for others.
  int SlotsFor(const JobRecords& job, const Tasks& tasks) const;

 private:
  // An exchange that has not been answered yet.
  struct Call {
    Reply<v1::ExchangeResponse> reply;
    // The current leases that the request listed as running.
    std::map<TaskId, uint32_t> running;
    v1::ExchangeResponse response;
    bool draining = false;
    bool due = false;
  };

  struct Runner {
    scheduler::Offer offer;
    // 0 until its profile has arrived.
    int slots = 0;
    uint64_t sequence = 0;
    std::optional<Call> call;
  };

  std::optional<TaskId> CurrentTask(const v1::LeaseId& lease, const Runner& runner,
                                    const Tasks& tasks) const;
  v1::LeaseId LeaseIdOf(const TaskId& task, uint32_t attempt) const;

  void SetProfile(Runner& runner, const v1::RunnerProfile& profile);
  absl::Status Serve(Runner& runner, Batch& batch, Tasks& tasks);
  absl::Status GrantUnmentioned(Runner& runner, Batch& batch, Tasks& tasks);
  void Answer(Runner& runner, absl::StatusOr<v1::ExchangeResponse> response, Batch& batch);

  absl::Duration lease_duration_;
  uint64_t epoch_;

  std::map<std::string, Runner> runners_;
  // When to answer a waiting call, or else to forget the runner.
  scheduler::Deadlines<std::string> deadlines_;
  // Runners with a waiting call: those to look at in this batch, and those with a free slot.
  std::set<std::string> to_serve_;
  std::set<std::string> idle_;
  // The slots of runners that are not dedicated, by tenant.
  std::map<std::string, int> shared_slots_;
};

}  // namespace faultline::coordinator
