#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "faultline/v1/job_service.pb.h"
#include "tests/bench/fleet/client.h"

namespace faultline::bench {

// An operator's session with a running coordinator.
class OperatorSession {
 public:
  // Creates the tenants, unless they exist.
  OperatorSession(std::string port, std::string operator_token, int tenants);

  Client& client() { return client_; }

  // Returns a route that acts in the tenant `default`, which is not one of the created tenants.
  const Route& operator_route() const { return operator_; }

  // Joins hosted runners, each with its own credential and connection.
  std::vector<Route> JoinRunners(int count);

  // Gives the job a new request id, and submits it for the next tenant in round-robin order.
  void Submit(Connection* connection, v1::CreateJobRequest& job, std::function<void()> done);

  // Returns the number of rows in all the tenants' ledgers.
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
