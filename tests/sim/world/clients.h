#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "tests/sim/world/host.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// The honest users and operators. Like the command line, they retry a call until it is answered.
class Clients {
 public:
  Clients(World& world, Host& host) : world_(world), host_(host) {}

  // True if every call has been answered.
  bool idle() const { return waiting_ == 0; }

  // Submits a job. At random it also resends the request after its answer, or cancels the job.
  void Submit(const std::string& tenant, const v1::JobSpec& spec);

  void AddTenant(const std::string& tenant);
  void SetLimits(const std::string& tenant, absl::Duration quota, int max_running);
  void SetWeeklyReproofs(const std::string& tenant, bool on);
  void Suspend(const std::string& tenant);
  void Resume(const std::string& tenant);
  void Pin(const std::string& tenant, bool pinned);
  void CorrectUsage(const std::string& tenant, absl::Duration time);
  void Drain(const RunnerSpec& runner, const std::string& id, bool drained);
  void Revoke(const RunnerSpec& runner, const std::string& id);

 private:
  template <typename Request, typename Response, typename... Control>
  using Method = absl::StatusOr<Response> (*)(const Caller&, const Request&, Batch&, Control&...);

  // `then` is called for every successful response that arrives.
  template <typename Request, typename Response, typename... Control>
  void Call(const std::string& tenant, Method<Request, Response, Control...> method,
            const Request& request,
            std::type_identity_t<std::function<void(const Response&)>> then = nullptr);

  void Repeat(const std::function<void()>& send, const std::shared_ptr<bool>& answered);
  void Acknowledge(const std::string& tenant, const v1::CreateJobRequest& request,
                   const v1::Job& job);

  World& world_;
  Host& host_;
  int waiting_ = 0;
  int corrections_ = 0;
  // The number of submissions by each tenant. Tenants therefore use the same request ids.
  std::map<std::string, int> submissions_;
};

}  // namespace faultline::sim
