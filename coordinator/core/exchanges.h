#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "coordinator/core/caller.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/tasks.h"
#include "scheduler/deadlines.h"

namespace faultline::coordinator {

// The coordinator's side of RunnerService.Exchange: takes in what runners report, fills their free
// slots, and keeps their calls waiting while there is nothing to tell.
class Exchanges {
 public:
  // `tasks` and `fleet` must outlive this object.
  Exchanges(absl::Duration lease_duration, uint64_t epoch, Tasks& tasks, Fleet& fleet)
      : lease_duration_(lease_duration), epoch_(epoch), tasks_(tasks), fleet_(fleet) {}

  // A request that is taken is answered by Dispatch, in this turn or a later one.
  absl::Status Receive(Batch& batch, const Caller& caller, const v1::ExchangeRequest& request,
                       Reply<v1::ExchangeResponse> reply);

  // The runner no longer waits for the reply to this request.
  void Cancel(Batch& batch, const Holder& holder, uint64_t sequence);

  // Answers the session's waiting call in this turn, with whatever there is to tell.
  void Wake(const Holder& holder);

  // Fills free slots, and replies to each runner that has news or has waited long enough.
  absl::Status Dispatch(Batch& batch, const TaskEffects& changes);

  absl::Time NextDeadline() const;

 private:
  // An exchange that has not been answered yet.
  struct Call {
    Reply<v1::ExchangeResponse> reply;
    // The current leases that the request listed as running, with their attempts.
    std::map<TaskId, uint32_t> running;
    v1::ExchangeResponse response;
    bool due = false;
    // The runner's, or empty for a hosted one.
    std::string tenant;
  };

  // A pass over one tenant's idle sessions, or the hosted ones, which may take several turns.
  struct IdleScan {
    // The session that it looked at last.
    Holder last;
    // There has been news since it began, so another pass follows.
    bool again = false;
  };

  absl::Status Admit(Batch& batch, const Caller& caller, const v1::ExchangeRequest& request);
  absl::Status CompleteOrDecline(Batch& batch, const TaskId& id, const v1::Completion& completion,
                                 const Fleet::Session& session);
  absl::Status MakeRoomFor(const Holder& holder, const std::string& owner);
  void Forget(const Holder& holder);
  std::optional<TaskId> CurrentTask(const v1::LeaseId& lease, const Holder& holder) const;
  v1::LeaseId LeaseIdOf(const TaskId& task, uint32_t attempt) const;

  absl::Status OfferToIdle(Batch& batch, const TaskEffects& changes);
  void StartIdleScan(const std::string& tenant);
  // True once the sweep is over.
  absl::StatusOr<bool> ContinueIdleScan(Batch& batch, const std::string& tenant, IdleScan& scan);
  absl::Status Serve(Batch& batch, const Holder& holder);
  absl::Status GrantUnlistedLeases(Batch& batch, const Holder& holder, Call& call);
  void Answer(const Holder& holder, absl::StatusOr<v1::ExchangeResponse> response, Batch& batch);

  absl::Duration lease_duration_;
  uint64_t epoch_;
  Tasks& tasks_;
  Fleet& fleet_;
  uint64_t idle_calls_ = 0;

  // The latest request of each session in the fleet.
  std::map<Holder, uint64_t> sequences_;
  std::map<Holder, Call> calls_;
  // When to answer a waiting call, or else to forget the session.
  scheduler::Deadlines<Holder> deadlines_;
  // Sessions with a waiting call: those to look at in this turn, and those with a free slot, by
  // Call::tenant.
  std::set<Holder> to_serve_;
  std::map<std::string, std::set<Holder>> idle_;
  std::map<std::string, IdleScan> idle_scans_;
  absl::Time last_dispatch_;
};

}  // namespace faultline::coordinator
