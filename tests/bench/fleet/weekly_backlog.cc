#include <algorithm>
#include <deque>
#include <stdexcept>

#include "common/ids.h"
#include "tests/bench/fleet/scenarios.h"
#include "tests/bench/fleet/workload.h"

namespace faultline::bench {
namespace {

// A runner that holds its tasks until FinishOne is called.
class BusyRunner {
 public:
  BusyRunner(Client& client, Route route) : client_(client), route_(std::move(route)) {
    v1::ExchangeRequest request;
    *request.mutable_profile() = Profile(kSlots);
    Exchange(request);
  }

  // Frees one slot, and returns the lease that then takes it.
  const v1::LeaseId& FinishOne() {
    v1::ExchangeRequest request;
    Complete(held_.front(), request);
    held_.pop_front();
    Exchange(request);
    return held_.back().lease();
  }

 private:
  void Exchange(v1::ExchangeRequest& request) {
    request.set_session_id(session_);
    request.set_sequence(++sequence_);
    for (const v1::Grant& grant : held_) *request.add_running() = grant.lease();
    const auto response = client_.Call<v1::ExchangeResponse>(route_, request);
    held_.insert(held_.end(), response.grants().begin(), response.grants().end());
    if (held_.size() != kSlots) throw std::runtime_error("a slot was left idle");
  }

  Client& client_;
  Route route_;
  std::string session_ = RandomHex(8);
  uint64_t sequence_ = 0;
  std::deque<v1::Grant> held_;
};

}  // namespace

Figures MeasureWeeklyBacklog(OperatorSession& session, int reproofs) {
  v1::CreateJobRequest reproof = WeeklyReproof();
  session.client().ForEach(reproofs, /*width=*/256, [&](int /*index*/, const auto& done) {
    session.Submit(session.operator_route().connection, reproof, done);
  });
  std::vector<BusyRunner> runners;
  for (Route& route : session.JoinRunners(kRunners)) {
    runners.emplace_back(session.client(), std::move(route));
  }

  int max_slots = 0;
  for (BusyRunner& runner : runners) {
    const auto job = session.client().Call<v1::Job>(session.operator_route(), TimeTravel());
    const auto belongs_to_job = [&job](const v1::LeaseId& lease) {
      return lease.tenant() == "default" && lease.job_id() == job.id();
    };
    int slots = 1;
    while (!belongs_to_job(runner.FinishOne())) ++slots;
    max_slots = std::max(max_slots, slots);
  }
  return {{"max_slots_freed", max_slots}};
}

}  // namespace faultline::bench
