#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "faultline/v1/job_service.pb.h"
#include "tests/bench/fleet/client.h"

namespace faultline::bench {

// A running coordinator, as its operator uses it.
class Site {
 public:
  // Creates the tenants, unless they exist.
  Site(std::string port, std::string operator_token, int tenants);

  Client& client() { return client_; }

  // Acts in the tenant `default`, which is none of the others.
  const Route& operator_route() const { return operator_; }

  // Joins hosted runners. Each has a credential and a connection of its own.
  std::vector<Route> JoinRunners(int count);

  // Gives the job a fresh request id and submits it for the next tenant in turn.
  void Submit(Connection* connection, v1::CreateJobRequest& job, std::function<void()> done);

  // The rows in all of the tenants' ledgers.
  int64_t MeteredAttempts();

 private:
  Route RouteFor(int64_t tenant, Connection* connection) const;

  int tenants_;
  Client client_;
  Route operator_;
  std::string request_prefix_;
  int64_t submitted_ = 0;
};

}  // namespace faultline::bench
