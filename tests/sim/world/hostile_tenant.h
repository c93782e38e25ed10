#pragma once

#include <string>

#include "tests/sim/world/host.h"
#include "tests/sim/world/model_runner.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// The users of kHostileTenant. They send mutated requests through the API's validation, without
// retries. That tenant's ModelRunner distorts its results.
class HostileTenant {
 public:
  HostileTenant(World& world, Host& host, const ModelRunner& runner)
      : world_(world), host_(host), runner_(runner) {}

  // Submits a valid time travel, so that later calls may find a test in memory.
  void FillMemory();
  void SubmitAnyJob();
  void MakeAnyCall();
  // Uses its own runner's credential to try to complete a lease that another runner holds.
  void ForgeExchange();

 private:
  template <typename Request, typename Response, typename... Control>
  using Method = absl::StatusOr<Response> (*)(const Caller&, const Request&, Batch&, Control&...);

  template <typename Request, typename Response, typename... Control>
  void Send(Method<Request, Response, Control...> method, Request request);
  template <typename Request, typename Response, typename... Control>
  void SendMutatedExample(Method<Request, Response, Control...> method);

  v1::CreateJobRequest JobOfKind(const std::string& kind);

  World& world_;
  Host& host_;
  const ModelRunner& runner_;
  int requests_ = 0;
};

}  // namespace faultline::sim
