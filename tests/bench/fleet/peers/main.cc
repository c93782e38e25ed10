// peer-load measures how many tasks per second another queue on loopback adds, delivers and
// acknowledges.

#include <poll.h>
#include <unistd.h>

#include <array>
#include <vector>

#include "common/clock.h"
#include "common/files.h"
#include "common/flags/command.h"
#include "tests/bench/fleet/figures.h"
#include "tests/bench/fleet/loopback.h"
#include "tests/bench/fleet/peers/worker.h"

namespace faultline::bench {
namespace {

constexpr int kConnections = 32;
constexpr absl::Duration kWarmUp = absl::Seconds(1);
constexpr int kMaxSilenceMs = 60'000;

struct Flags {
  std::string queue;
  uint32_t port = 0;
  uint32_t depth = 1;
  absl::Duration length;
};

struct Connection {
  Fd socket;
  std::unique_ptr<Worker> worker;
};

absl::Status ReceiveAndReply(const Connection& connection) {
  static std::array<char, 16384> buffer;
  const ssize_t size = read(connection.socket.get(), buffer.data(), buffer.size());
  if (size <= 0) return Fault("the queue hung up");
  ASSIGN_OR_RETURN(const std::string request,
                   connection.worker->Receive({buffer.data(), static_cast<std::size_t>(size)}));
  return WriteAll(connection.socket, request);
}

// Works for `length`, and returns the total number of tasks done so far.
absl::StatusOr<int64_t> WorkFor(absl::Duration length, const std::vector<Connection>& connections) {
  std::vector<pollfd> sockets;
  sockets.reserve(connections.size());
  for (const Connection& connection : connections) {
    sockets.push_back({.fd = connection.socket.get(), .events = POLLIN});
  }
  for (const absl::Time end = SteadyNow() + length; SteadyNow() < end;) {
    if (poll(sockets.data(), sockets.size(), kMaxSilenceMs) <= 0) {
      return Fault("the queue does not answer");
    }
    for (std::size_t i = 0; i < sockets.size(); ++i) {
      if (sockets[i].revents != 0) RETURN_IF_ERROR(ReceiveAndReply(connections[i]));
    }
  }
  int64_t done = 0;
  for (const Connection& connection : connections) done += connection.worker->tasks_done();
  return done;
}

absl::StatusOr<int> Measure(const Flags& flags) {
  std::vector<Connection> connections(kConnections);
  for (int number = 0; auto& [socket, worker] : connections) {
    ASSIGN_OR_RETURN(socket, DialLoopback(flags.port));
    worker = flags.queue == "redis" ? RedisWorker(++number, static_cast<int>(flags.depth))
                                    : BeanstalkWorker();
    RETURN_IF_ERROR(WriteAll(socket, worker->FirstRequest()));
  }
  ASSIGN_OR_RETURN(const int64_t before, WorkFor(kWarmUp, connections));
  const absl::Time start = SteadyNow();
  ASSIGN_OR_RETURN(const int64_t after, WorkFor(flags.length, connections));
  const double seconds = absl::ToDoubleSeconds(SteadyNow() - start);
  Print({{"tasks_per_second", static_cast<double>(after - before) / seconds}});
  return kExitGood;
}

}  // namespace
}  // namespace faultline::bench

int main(int argc, char** argv) {
  faultline::Command command("peer-load", "Measures another queue on loopback.");
  faultline::bench::Flags flags;
  command.Add("QUEUE", flags.queue, "The queue to measure")
      .Required()
      .OneOf({"redis", "beanstalkd"});
  command.Add("--port PORT", flags.port, "The queue's port").Required().Between(1, 65'535);
  command.Add("--depth N", flags.depth, "Redis's tasks in a round trip (default: 1)")
      .Between(1, 64);
  command.Add("--for DURATION", flags.length, "How long to measure").Required();
  command.OnRun([&flags] { return faultline::bench::Measure(flags); });
  return command.Main(argc, argv);
}
