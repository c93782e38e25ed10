#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "faultline/v1/runner_service.pb.h"
#include "tests/fuzz/coordinator/checked_coordinator.h"
#include "tests/sim/generators/model_repository.h"

namespace faultline::fuzz {

inline const std::string kSession = "session";

// One tenant's name, and a token for each kind of caller.
struct TenantTokens {
  std::string tenant;
  std::string operator_token;
  std::string admin_token;
  std::string join_token;
  std::string runner_token;
};

// A client that acts as one tenant's users and its runner.
class TenantClient {
 public:
  TenantClient(CheckedCoordinator& coordinator, TenantTokens tokens)
      : coordinator_(coordinator), tokens_(std::move(tokens)) {}

  // Makes the call with the kind of token that its method requires.
  absl::StatusOr<std::unique_ptr<Message>> Call(const Message& request);

  template <typename Response>
  absl::StatusOr<Response> CallFor(const Message& request) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Message> response, Call(request));
    return dynamic_cast<const Response&>(*response);
  }

  // NextExchange builds an exchange that completes every held lease. `edit` may change each result.
  using Edit = std::function<void(const v1::Task&, v1::TaskResult&)>;
  v1::ExchangeRequest NextExchange(const Edit& edit = nullptr);

  // Repeats exchanges until the runner is granted no more tasks.
  void CompleteAllTasks(const Edit& edit = nullptr);

  // Returns the grants of the last exchange.
  const std::vector<v1::Grant>& grants() const { return grants_; }
  sim::ModelRepository& repository() { return repository_; }

 private:
  CheckedCoordinator& coordinator_;
  TenantTokens tokens_;
  sim::ModelRepository repository_;
  uint64_t sequence_ = 0;
  std::vector<v1::Grant> grants_;
};

}  // namespace faultline::fuzz
