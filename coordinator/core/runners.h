#pragma once

#include "coordinator/core/exchanges.h"
#include "coordinator/core/fleet.h"
#include "coordinator/core/runner_control.h"
#include "coordinator/core/tasks.h"

namespace faultline::coordinator {

// Implements RunnerControl, the operations on connected runners. It delegates to Tasks (the task
// queue and leases), Fleet (the connected runner processes) and Exchanges (their long polls), which
// must outlive it.
class Runners final : public RunnerControl {
 public:
  Runners(Tasks& tasks, Fleet& fleet, Exchanges& exchanges)
      : tasks_(tasks), fleet_(fleet), exchanges_(exchanges) {}

  absl::Status Exchange(Batch& batch, const Caller& caller, const v1::ExchangeRequest& request,
                        Reply<v1::ExchangeResponse> reply) override;
  void CancelExchange(Batch& batch, const SessionId& holder, uint64_t sequence) override;
  void SetDrained(const std::string& runner_id, bool drained) override;
  absl::Status RevokeLeases(Batch& batch, const std::string& runner_id) override;
  void Describe(v1::Runner& runner) const override;
  std::set<std::string> ConnectedIds() const override;
  FleetLoad Load() const override;

 private:
  Tasks& tasks_;
  Fleet& fleet_;
  Exchanges& exchanges_;
};

}  // namespace faultline::coordinator
