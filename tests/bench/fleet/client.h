// A lean gRPC client: any number of calls and connections on one thread.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace grpc {
class Channel;
}  // namespace grpc

namespace faultline::bench {

using Connection = std::shared_ptr<grpc::Channel>;

// Each is a TCP connection of its own, to a port on loopback.
Connection Connect(const std::string& port);

// Over what a call goes, and in whose name.
struct Route {
  Connection connection;
  std::string token;
  // For an operator who acts in another tenant.
  std::string tenant;
};

// A call that fails throws from RunUntil. Calls that are left at the end are cancelled.
class Client {
 public:
  Client();
  ~Client();

  // Calls the method that takes this request. Thread-safe, and `done` runs in RunUntil.
  template <typename Response>
  void Start(const Route& route, const google::protobuf::Message& request,
             std::function<void(Response&)> done) {
    const auto response = std::make_shared<Response>();
    Start(route, PathFor(request), request, *response,
          [response, done = std::move(done)] { done(*response); });
  }

  // The response must outlive the call.
  void Start(const Route& route, const std::string& path, const google::protobuf::Message& request,
             google::protobuf::Message& response, std::function<void()> done);

  // Finishes calls until the condition holds.
  void RunUntil(const std::function<bool()>& condition);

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
  struct Pending;
  struct Calls;

  static std::string PathFor(const google::protobuf::Message& request);

  std::unique_ptr<Calls> calls_;
};

}  // namespace faultline::bench
