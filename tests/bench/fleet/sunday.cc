#include <algorithm>
#include <deque>
#include <stdexcept>

#include "common/ids.h"
#include "tests/bench/fleet/scenarios.h"
#include "tests/bench/fleet/workload.h"

namespace faultline::bench {
namespace {

// A runner that keeps its tasks until it is told to finish one.
class BusyRunner {
 public:
  BusyRunner(Client& client, Route route) : client_(client), route_(std::move(route)) {
    v1::ExchangeRequest request;
    *request.mutable_profile() = Profile(kSlots);
    Exchange(request);
  }

  // Frees one slot, and returns the lease that takes it.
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

Figures MeasureSunday(Site& site, int reproofs) {
  v1::CreateJobRequest reproof = WeeklyReproof();
  site.client().ForEach(reproofs, /*width=*/256, [&](int /*index*/, const auto& done) {
    site.Submit(site.operator_route().connection, reproof, done);
  });
  std::vector<BusyRunner> runners;
  for (Route& route : site.JoinRunners(kRunners)) {
    runners.emplace_back(site.client(), std::move(route));
  }

  int most_slots = 0;
  for (BusyRunner& runner : runners) {
    const auto job = site.client().Call<v1::Job>(site.operator_route(), TimeTravel());
    const auto is_the_jobs = [&job](const v1::LeaseId& lease) {
      return lease.tenant() == "default" && lease.job_id() == job.id();
    };
    int slots = 1;
    while (!is_the_jobs(runner.FinishOne())) ++slots;
    most_slots = std::max(most_slots, slots);
  }
  return {{"most_slots_freed", most_slots}};
}

}  // namespace faultline::bench
