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

// Options for one call.
struct CallOptions {
  absl::Duration timeout = absl::Seconds(25);
  // A stop request cancels the call.
  std::stop_token stop;
  // If true, the call waits for a connection until its timeout. If false, it fails at once with the
  // cause of the connection failure.
  bool wait_for_connection = false;
};

// A connection to a coordinator. The type of a request selects the method to call. Connects on
// first use, and reconnects long before a runner's lease on a task expires. Thread-safe.
class Channel {
 public:
  explicit Channel(Endpoint endpoint);

  const Endpoint& endpoint() const { return endpoint_; }

  absl::Status Call(const google::protobuf::Message& request, google::protobuf::Message& response,
                    const CallOptions& options) const;

  // Calls a server-streaming method. Reads each message into `response` and calls `on_response`. If
  // `on_response` returns an error, cancels the call and returns that error.
  absl::Status Stream(const google::protobuf::Message& request, google::protobuf::Message& response,
                      const std::function<absl::Status()>& on_response,
                      const CallOptions& options) const;

  // Blocks until connected or until `timeout`. gRPC only advances a connection attempt while a
  // thread waits on the channel.
  void WaitForConnection(absl::Duration timeout) const;

 private:
  Endpoint endpoint_;
  std::shared_ptr<grpc::Channel> channel_;
};

// Initializes gRPC once. Silences its log, which repeats the statuses, and skips its slow shutdown
// at exit.
void InitGrpc();

// Returns true if a retry may succeed: the coordinator was unreachable, slow or overloaded.
bool IsTransient(const absl::Status& status);

}  // namespace faultline
