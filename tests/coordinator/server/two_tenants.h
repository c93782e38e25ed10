#pragma once

#include <memory>
#include <string>

#include "coordinator/web/gateway.h"
#include "coordinator/web/web_server.h"
#include "tests/coordinator/server/raw_client.h"
#include "tests/coordinator/server/test_coordinator.h"

namespace faultline::testing {

// A coordinator with gRPC and JSON, and an admin each of the tenants `greedy` and `modest`.
class TwoTenants : public ::testing::Test {
 protected:
  std::string AddTenant(const std::string& name) const {
    coordinator_.CallAsOperator("CreateTenant", "name: '" + name + "'");
    return coordinator_.AddUser(name, "admin");
  }

  // The whole HTTP reply.
  std::string Post(const std::string& token, const std::string& method,
                   const std::string& body = "") const {
    return RawClient(web_->port()).Send(PostHead(method, token, body.size()) + body).ReadToEnd();
  }

  CallResult Submit(const std::string& token, const std::string& spec) const {
    return coordinator_.Call(token, "CreateJob", "spec { " + spec + " }");
  }

  // The credential of a runner of the token's tenant.
  std::string JoinRunner(const std::string& token) const {
    return coordinator_.Call(coordinator_.Call(token, "CreateJoinToken")["secret"],
                             "Join")["credential"];
  }

  TestCoordinator coordinator_{{.requests_per_second = 1'000'000}};
  const std::string greedy_ = AddTenant("greedy");
  const std::string modest_ = AddTenant("modest");
  coordinator::LocalGateway gateway_{coordinator_.server().authorizer(),
                                     coordinator_.server().dispatcher()};
  std::unique_ptr<coordinator::WebServer> web_ =
      Must(coordinator::WebServer::Start({.address = "127.0.0.1:0"}, gateway_));
};

}  // namespace faultline::testing
