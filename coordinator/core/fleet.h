#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/core/tasks.h"
#include "faultline/v1/fleet_service.pb.h"

namespace faultline::coordinator {

// The runner processes that have been heard from lately. None of this is stored: after a restart
// each one's next exchange brings it back.
class Fleet {
 public:
  struct Session {
    scheduler::Offer offer;
    // 0 until its profile has arrived.
    int slots = 0;
    // By its own wish, or by an admin's.
    bool leaving = false;
    bool drained = false;
    std::string problem;

    bool takes_work() const { return slots > 0 && !leaving && !drained && problem.empty(); }
  };

  // Adds the session, or brings it up to date.
  void Update(const Holder& holder, const std::string& owner, const v1::Runner& runner,
              const v1::ExchangeRequest& request);
  void Forget(const Holder& holder);
  void SetDrained(const std::string& runner, bool drained);

  const Session& at(const Holder& holder) const { return sessions_.at(holder); }
  const std::map<Holder, Session>& sessions() const { return sessions_; }
  std::vector<Holder> SessionsOf(const std::string& runner) const;
  // The number of sessions of the tenant's own runners.
  std::size_t CountSessions(const std::string& tenant) const { return OwnedBy(tenant).size(); }

  // A runner's mirror of a repository makes it the better choice for that repository's tasks.
  void RecordMirror(const Holder& holder, const TenantRepository& repository);
  // At most a few dozen of them.
  std::vector<Holder> WithMirrorOf(const TenantRepository& repository) const;

  // Whether any session that takes work meets these needs, busy or not.
  bool CanServe(const std::string& tenant, const scheduler::Requirements& requirements) const;

  // The best match among the sessions that are not about to end, whether they take work or not.
  scheduler::Mismatch ClosestMismatch(const std::string& tenant,
                                      const scheduler::Requirements& requirements) const;

  // How many tasks of this job could run at once, were the fleet to start nothing else.
  int SlotsFor(const JobRecords& job, const proof::QueuedSteps& queued, const Tasks& tasks) const;

  // Adds what is known of a stored runner while it is connected.
  void Describe(v1::Runner& runner, const Tasks& tasks) const;

 private:
  // By tenant, where hosted sessions have the empty name.
  const std::map<Holder, const Session*>& OwnedBy(const std::string& tenant) const;
  void CountSlots(const Session& session, int sign);
  void DropOldestMirror(const Holder& holder);

  std::map<Holder, Session> sessions_;
  std::map<std::string, std::map<Holder, const Session*>> by_tenant_;
  // The slots of sessions that take any job, by tenant. Hosted ones are under the empty name.
  std::map<std::string, int> shared_slots_;
  // The slots of dedicated sessions, by tenant and session.
  std::map<std::pair<std::string, std::string>, int> dedicated_slots_;
  std::map<Holder, std::deque<TenantRepository>> mirrors_;
  std::map<TenantRepository, std::set<Holder>> mirror_holders_;
};

}  // namespace faultline::coordinator
