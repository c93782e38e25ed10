// What answers the calls that come over HTTP.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "coordinator/api/door.h"
#include "coordinator/api/method.h"

namespace faultline::coordinator {

// Thread-safe.
class Gateway {
 public:
  // Makes an admitted call, and returns when it has ended. A stream is ended soon after `wanted`
  // first returns false.
  using Invoke = std::function<absl::Status(std::shared_ptr<Message> request, const Send& send,
                                            const std::function<bool()>& wanted)>;

  virtual ~Gateway() = default;

  // The token that a browser which shows `secret` gets to use.
  virtual absl::StatusOr<std::string> SignIn(const std::string& secret) = 0;

  virtual absl::StatusOr<Invoke> Admit(const Method& method, const Credentials& credentials) = 0;
};

// Calls a coordinator's handlers behind its door, as its gRPC services do.
class DoorGateway final : public Gateway {
 public:
  DoorGateway(const Backend& backend, Door& door) : backend_(backend), door_(door) {}

  absl::StatusOr<std::string> SignIn(const std::string& secret) override;
  absl::StatusOr<Invoke> Admit(const Method& method, const Credentials& credentials) override;

 private:
  const Backend& backend_;
  Door& door_;
};

}  // namespace faultline::coordinator
