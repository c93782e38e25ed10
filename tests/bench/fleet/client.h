#pragma once

#include <google/protobuf/message.h>

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "common/rpc/methods.h"
#include "tests/bench/fleet/connection.h"

namespace faultline::bench {

// The connection and the credentials for a call.
struct Route {
  Connection* connection;
  std::string token;
  // Set if an operator is acting in another tenant.
  std::string tenant;
};

// A single-threaded client with any number of connections to one coordinator. If a call fails,
// RunUntil throws.
class Client {
 public:
  explicit Client(std::string port);

  // Opens a connection, which the client owns.
  Connection* Connect();

  // Starts a call to the method that takes this request type.
  template <typename Response>
  void Start(const Route& route, const google::protobuf::Message& request,
             std::function<void(Response&)> done) {
    const auto response = std::make_shared<Response>();
    Start(route, PathOf(MethodForRequest(request)), request, *response,
          [response, done = std::move(done)] { done(*response); });
  }

  // `response` must stay alive until `done` is called.
  void Start(const Route& route, const std::string& path, const google::protobuf::Message& request,
             google::protobuf::Message& response, std::function<void()> done);

  // Sends and receives until the condition holds, or until a time on the steady clock.
  void RunUntil(const std::function<bool()>& condition);
  void RunUntil(absl::Time end);

  template <typename Response>
  Response Call(const Route& route, const google::protobuf::Message& request) {
    std::optional<Response> answer;
    Start<Response>(route, request, [&answer](Response& got) { answer = std::move(got); });
    RunUntil([&answer] { return answer.has_value(); });
    return *std::move(answer);
  }

  // ForEach runs `count` operations, at most `width` at a time. Each must call `done` once.
  using AsyncOperation = std::function<void(int index, std::function<void()> done)>;
  void ForEach(int count, int width, const AsyncOperation& operation);

 private:
  // Returns true if anything arrived before the timeout.
  bool SendAndReceive(absl::Duration timeout);

  std::string port_;
  Fd poller_;
  std::deque<Connection> connections_;
  // The connections that may have unsent data.
  std::vector<Connection*> unflushed_;
};

}  // namespace faultline::bench
