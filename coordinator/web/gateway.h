// What answers the calls that come over HTTP.
#pragma once

#include <memory>
#include <string>

#include "coordinator/api/call_authorizer.h"
#include "coordinator/api/dispatcher.h"

namespace faultline::coordinator {

// Thread-safe. Its methods are called on the thread that serves every connection, so they must not
// wait.
class Gateway {
 public:
  virtual ~Gateway() = default;

  // The token that a browser which shows `secret` gets to use.
  virtual absl::StatusOr<std::string> SignIn(const std::string& secret) = 0;

  // As in Dispatcher.
  virtual absl::StatusOr<Admission> Admit(const Method& method, const Credentials& credentials) = 0;
  virtual void Start(const std::shared_ptr<ServerCall>& call) = 0;
};

// Calls a coordinator's handlers behind its door, as its gRPC services do.
class LocalGateway final : public Gateway {
 public:
  LocalGateway(CallAuthorizer& authorizer, Dispatcher& dispatcher)
      : authorizer_(authorizer), dispatcher_(dispatcher) {}

  absl::StatusOr<std::string> SignIn(const std::string& secret) override;
  absl::StatusOr<Admission> Admit(const Method& method, const Credentials& credentials) override;
  void Start(const std::shared_ptr<ServerCall>& call) override { dispatcher_.Start(call); }

 private:
  CallAuthorizer& authorizer_;
  Dispatcher& dispatcher_;
};

}  // namespace faultline::coordinator
