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

// Over what a call goes, and in whose name.
struct Route {
  Connection* connection;
  std::string token;
  // For an operator who acts in another tenant.
  std::string tenant;
};

// Any number of connections to one coordinator, and of calls on them, served by the thread that
// runs it. A call that fails throws from there.
class Client {
 public:
  explicit Client(std::string port);

  // It lasts as long as the client.
  Connection* Connect();

  // Calls the method that takes this request.
  template <typename Response>
  void Start(const Route& route, const google::protobuf::Message& request,
             std::function<void(Response&)> done) {
    const auto response = std::make_shared<Response>();
    Start(route, PathOf(MethodForRequest(request)), request, *response,
          [response, done = std::move(done)] { done(*response); });
  }

  // The response must last until `done` is called.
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

  // Does `count` things, at most `width` at a time. Each must call `done` once.
  using Errand = std::function<void(int index, std::function<void()> done)>;
  void ForEach(int count, int width, const Errand& errand);

 private:
  // Returns whether anything arrived in time.
  bool SendAndReceive(absl::Duration timeout);

  std::string port_;
  Fd poller_;
  std::deque<Connection> connections_;
  // Those that may have something to send.
  std::vector<Connection*> unflushed_;
};

}  // namespace faultline::bench
