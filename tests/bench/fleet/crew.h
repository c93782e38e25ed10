#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "faultline/v1/runner_service.pb.h"
#include "tests/bench/fleet/site.h"

namespace faultline::bench {

// Runners that execute nothing: each hands in a result as soon as it holds the task. They work
// while the site's client runs, which it must not do once they are destroyed.
class Crew {
 public:
  // Returns once the coordinator has taken every runner's profile.
  Crew(Site& site, int runners, const v1::RunnerProfile& profile);

  // Those whose results the coordinator has acknowledged.
  int64_t tasks_done() const { return tasks_done_; }
  int64_t runs_done() const { return runs_done_; }

  // One of the runners' connections.
  Connection* connection(int64_t index) const;

  // Makes no more calls, and returns once every result that was sent is acknowledged.
  void Stop();

  // Called as a runner comes to hold a task, if set.
  std::function<void(const v1::Grant&)> on_grant;

 private:
  struct Runner {
    Route route;
    v1::ExchangeRequest request;
    v1::ExchangeResponse response;
    int runs_in_request = 0;
  };

  void Exchange(Runner& runner);
  void Receive(Runner& runner);

  Client& client_;
  std::deque<Runner> runners_;
  int greeted_ = 0;
  int64_t tasks_sent_ = 0;
  int64_t tasks_done_ = 0;
  int64_t runs_done_ = 0;
  bool stopped_ = false;
};

}  // namespace faultline::bench
