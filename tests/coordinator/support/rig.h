// A test harness: the real core on an in-memory store, with a clock that the test controls.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/loop/loop.h"
#include "tests/coordinator/support/events.h"
#include "tests/coordinator/support/memory_store.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

using coordinator::Batch;
using coordinator::Caller;
using coordinator::JobControl;
using coordinator::kDefaultTenant;
using coordinator::RunnerControl;

// The core's default lease duration.
inline constexpr absl::Duration kLease = absl::Seconds(30);

class Rig;

// A runner that holds leases, and reports on them only when the test tells it to.
class FakeRunner {
 public:
  FakeRunner(Rig& rig, Caller caller, v1::RunnerProfile profile);

  const std::string& id() const { return caller_.token.runner(); }

  // The leases that it holds, oldest first.
  const std::vector<v1::Grant>& held() const { return held_; }

  // Reports its state. The reply is processed whenever it arrives.
  void Exchange();

  // Completes its oldest lease with this result, or hands the task back if there is none.
  void Finish(const std::optional<v1::TaskResult>& result, absl::Duration sandbox_time = {});
  // Completes its oldest lease with any completion. Fills in the completion's lease.
  void Complete(v1::Completion completion);

  // Sends this request unchanged, apart from setting the session and sequence number.
  void Send(v1::ExchangeRequest request);

  void LoseNextReply() { lose_next_reply_ = true; }
  const absl::Status& last_status() const { return last_status_; }
  int replies() const { return replies_; }

  // Fields to include in every request.
  v1::ExchangeRequest extras;

 private:
  v1::ExchangeRequest State() const;
  void Receive(const absl::StatusOr<v1::ExchangeResponse>& response);

  Rig& rig_;
  Caller caller_;
  v1::RunnerProfile profile_;
  bool profile_wanted_ = true;
  uint64_t sequence_ = 0;
  std::vector<v1::Grant> held_;
  bool lose_next_reply_ = false;
  absl::Status last_status_;
  int replies_ = 0;
};

struct RunnerSpec {
  std::string tenant = kDefaultTenant;
  bool hosted = false;
  std::string pool;
  uint32_t slots = 1;
  // A RunnerProfile in text format. With no capabilities, it understands every task.
  std::string profile;
};

class Rig {
 public:
  explicit Rig(coordinator::CoreOptions options = {});

  MemoryStore& store() { return store_; }
  const Moment& now() const { return now_; }

  void Step(const std::vector<coordinator::Event>& events);

  // Runs the pending background work. Step calls this unless `holds_background_work` is set.
  void FinishBackgroundWork();
  bool holds_background_work = false;

  // The errors that the core has reported for the operator's log.
  std::vector<absl::Status> errors;

  // Returns a function that runs an event in a step of its own.
  coordinator::RunInLoop in_loop();
  // Runs retention as if this much time had passed.
  absl::Status SweepAfter(absl::Duration time);

  // Advances the clock, running a step at each of the core's deadlines on the way.
  void Pass(absl::Duration time);

  // Advances the clock without running a step.
  void Skip(absl::Duration time) { now_ = {now_.wall + time, now_.steady + time}; }

  // Moves the wall clock but not the steady clock.
  void StepWallClock(absl::Duration step) { now_.wall += step; }

  // Simulates a power failure, and recovers a new core from what was synced.
  void Restart(absl::Duration downtime = {}, uint64_t epoch = 1);

  Caller As(const std::string& tenant, v1::Role role = v1::ROLE_OPERATOR);

  template <typename Request, typename Response, typename... Control>
  absl::StatusOr<Response> Call(absl::StatusOr<Response> (*handle)(const Caller&, const Request&,
                                                                   Batch&, Control&...),
                                const Caller& caller, const std::string& request) {
    return Ask<Response>([&](Batch& batch, Control&... control) {
      return handle(caller, Parse<Request>(request), batch, control...);
    });
  }

  template <typename Response, typename Handler>
  absl::StatusOr<Response> Ask(const Handler& handle) {
    absl::StatusOr<Response> answer;
    Step({coordinator::CallEvent<Response>(handle, [&](auto got) { answer = std::move(got); })});
    return answer;
  }

  // `limits` is a TenantLimits in text format.
  void AddTenant(const std::string& name, const std::string& limits = "");

  // Returns a runner that has joined and completed its first exchange.
  FakeRunner& AddRunner(const RunnerSpec& spec = {});

  // Submits a time travel. `request` is a CreateJobRequest in text format that is merged into it.
  absl::StatusOr<v1::Job> Submit(const std::string& tenant = kDefaultTenant,
                                 const std::string& request = "");
  v1::Job Cancel(const std::string& id);

  coordinator::JobRecords Records(const std::string& id,
                                  const std::string& tenant = kDefaultTenant);
  v1::Job Job(const std::string& id, const std::string& tenant = kDefaultTenant);
  std::string WhyWaiting(const std::string& id, const std::string& tenant = kDefaultTenant);
  std::vector<v1::UsageEntry> Ledger(const std::string& tenant = kDefaultTenant);

 private:
  coordinator::CoreOptions options_;
  MemoryStore store_;
  Moment now_;
  std::unique_ptr<coordinator::Core> core_;
  std::deque<FakeRunner> runners_;
  std::vector<coordinator::BackgroundWork> background_;
  int calls_ = 0;
};

// Returns a correct runner's answer to a task of a successful proof.
v1::TaskResult RightAnswer(const v1::Grant& grant);

// Answers the runner's tasks correctly until it has none left.
void FinishAllTasks(FakeRunner& runner, absl::Duration sandbox_time = {});

}  // namespace faultline::testing
