// The client side of gRPC, and its statuses.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>
#include <stop_token>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/rpc/endpoint.h"

namespace faultline {

// Connects lazily, and reconnects well within a lease.
std::shared_ptr<grpc::Channel> OpenChannel(const Endpoint& endpoint);

// Keeps gRPC from printing what its statuses already say, and from its slow shutdown at exit.
void InitGrpc();

// One call's context: it carries the token, and ends at the timeout or when a stop is requested.
class Call {
 public:
  Call(const Endpoint& endpoint, absl::Duration timeout, const std::stop_token& stop);

  grpc::ClientContext* context() { return &context_; }

 private:
  struct Cancel {
    grpc::ClientContext* context;
    void operator()() const { context->TryCancel(); }
  };

  grpc::ClientContext context_;
  std::stop_callback<Cancel> cancel_;
};

absl::Status FromGrpc(const grpc::Status& status);
grpc::Status ToGrpc(const absl::Status& status);

// Whether the same call may succeed later: the coordinator is away, restarting or slow.
bool IsTransient(const absl::Status& status);

}  // namespace faultline
