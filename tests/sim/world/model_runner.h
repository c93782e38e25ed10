#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "tests/sim/generators/model_repository.h"
#include "tests/sim/world/host.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// A model of the runner's side of the protocol, on a machine that restarts it whenever it exits.
// The hostile tenant's runner distorts some of its results.
class ModelRunner {
 public:
  ModelRunner(World& world, Host& host, RunnerSpec spec);

  const RunnerSpec& spec() const { return spec_; }
  const Caller& caller() const { return caller_; }
  // Empty until it has joined.
  const std::string& id() const { return caller_.token.runner(); }

  // True if its current process has declined a task, which that process will not be given again.
  bool has_declined() const { return process_ && process_->has_declined; }

  // Faults to inject. The runner recovers from each within kMaxOutage.
  static constexpr absl::Duration kMaxOutage = absl::Seconds(70);
  void Kill();
  // Finishes its tasks and exits.
  void Terminate();
  void Partition();
  // Hands back its tasks and takes no work for a while.
  void BecomeUnhealthy();

  void SwitchOff();

 private:
  struct Slot {
    v1::Grant grant;
    absl::Duration start;
    // When the lease expires, as the runner computes it.
    absl::Duration deadline;
    std::optional<v1::Completion> completion;
  };

  // The state that is lost when the process exits.
  struct Process {
    std::string session;
    uint64_t sequence = 0;
    // The pending request.
    std::shared_ptr<const v1::ExchangeRequest> call;
    bool profile_wanted = true;
    bool draining = false;
    bool has_declined = false;
    // If true, it keeps working on expired leases, as a process that was frozen appears to.
    bool ignores_expiry = false;
    std::map<std::string, Slot> slots;
  };

  // Schedules an action, which is skipped if the current process has exited by then.
  void After(absl::Duration delay, std::function<void()> action);
  bool CutOff() const { return world_.timeline.now() < cut_off_until_; }

  void Start();
  void Join();
  void Exchange();
  v1::ExchangeRequest Report();
  void Receive(const absl::StatusOr<v1::ExchangeResponse>& response, absl::Duration sent);
  void ReportNow();
  void Begin(const v1::Grant& grant, absl::Duration deadline);
  void End(Slot& slot, std::optional<v1::TaskResult> result);
  v1::TaskResult Work(const v1::Grant& grant);
  v1::TaskResult WorkForHostileTenant(const v1::Task& task);

  World& world_;
  Host& host_;
  RunnerSpec spec_;
  Caller caller_;
  // Answers the hostile tenant's tasks.
  ModelRepository repository_;
  std::optional<Process> process_;
  // Incremented whenever a process starts or exits.
  int generation_ = 0;
  absl::Duration cut_off_until_;
  absl::Duration unhealthy_until_;
};

}  // namespace faultline::sim
