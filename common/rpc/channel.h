// The client side of gRPC.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <stop_token>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/rpc/endpoint.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace faultline {

struct CallOptions {
  absl::Duration timeout = absl::Seconds(25);
  // Cancels the call.
  std::stop_token stop;
  // Otherwise the call fails at once while there is no connection, and says why.
  bool wait_for_connection = false;
};

// Calls any method of a coordinator, which the request's type names. It connects lazily, and
// reconnects well within a lease. Thread-safe.
class Channel {
 public:
  explicit Channel(Endpoint endpoint);

  const Endpoint& endpoint() const { return endpoint_; }

  absl::Status Call(const google::protobuf::Message& request, google::protobuf::Message& response,
                    const CallOptions& options) const;

  // Calls `on_response` each time `response` has been filled anew. Its error ends the call.
  absl::Status Stream(const google::protobuf::Message& request, google::protobuf::Message& response,
                      const std::function<absl::Status()>& on_response,
                      const CallOptions& options) const;

  // A channel makes progress with connecting only while something waits on it.
  void WaitForConnection(absl::Duration timeout) const;

 private:
  Endpoint endpoint_;
  std::shared_ptr<grpc::Channel> channel_;
};

// Keeps gRPC from printing what its statuses already say, and from its slow shutdown at exit.
void InitGrpc();

// Whether the same call may soon succeed: the coordinator is away, slow, or asks us to slow down.
bool IsTransient(const absl::Status& status);

}  // namespace faultline
