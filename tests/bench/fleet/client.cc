#include "tests/bench/fleet/client.h"

#include <sys/epoll.h>

#include <array>
#include <span>
#include <stdexcept>

#include "common/clock.h"
#include "tests/support/testing.h"

namespace faultline::bench {

using google::protobuf::Message;
using testing::Must;

Client::Client(std::string port) : port_(std::move(port)), poller_(epoll_create1(EPOLL_CLOEXEC)) {}

Connection* Client::Connect() {
  Connection& connection = connections_.emplace_back(port_);
  epoll_event interest = {.events = EPOLLIN, .data = {.ptr = &connection}};
  if (epoll_ctl(poller_.get(), EPOLL_CTL_ADD, connection.socket(), &interest) != 0) {
    Must(SystemError("watch a connection"));
  }
  return &connection;
}

void Client::Start(const Route& route, const std::string& path, const Message& request,
                   Message& response, std::function<void()> done) {
  route.connection->Start({path, route.token, route.tenant, request, response, std::move(done)});
  unflushed_.push_back(route.connection);
}

void Client::RunUntil(const std::function<bool()>& condition) {
  while (!condition()) {
    if (!SendAndReceive(absl::Minutes(1))) throw std::runtime_error("the coordinator is silent");
  }
}

void Client::RunUntil(absl::Time end) {
  for (absl::Time now = SteadyNow(); now < end; now = SteadyNow()) SendAndReceive(end - now);
}

void Client::ForEach(int count, int width, const AsyncOperation& operation) {
  int ended = 0;
  for (int started = 0; started < count; ++started) {
    RunUntil([&] { return started - ended < width; });
    operation(started, [&ended] { ++ended; });
  }
  RunUntil([&] { return ended == count; });
}

bool Client::SendAndReceive(absl::Duration timeout) {
  for (Connection* connection : std::exchange(unflushed_, {})) connection->Flush();

  std::array<epoll_event, 64> events{};
  const timespec max_wait = absl::ToTimespec(timeout);
  const int ready = epoll_pwait2(poller_.get(), events.data(), events.size(), &max_wait, nullptr);
  if (ready < 0 && errno == EINTR) return true;
  if (ready < 0) Must(SystemError("wait for the coordinator"));

  for (const epoll_event& event : std::span(events).first(ready)) {
    auto* connection = static_cast<Connection*>(event.data.ptr);
    connection->Receive();
    unflushed_.push_back(connection);
  }
  return ready > 0;
}

}  // namespace faultline::bench
