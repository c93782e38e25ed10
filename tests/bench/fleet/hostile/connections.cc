#include <sys/socket.h>

#include <deque>
#include <string>
#include <vector>

#include "common/rpc/methods.h"
#include "common/signals.h"
#include "faultline/v1/job_service.pb.h"
#include "tests/bench/fleet/connection.h"
#include "tests/bench/fleet/hostile/attacks.h"
#include "tests/bench/fleet/loopback.h"
#include "tests/bench/fleet/workload.h"

namespace faultline::bench {
namespace {

// How long connections are held before they are replaced. Slow headers time out within this.
constexpr absl::Duration kHoldTime = absl::Seconds(12);
// The pause between connections, which keeps watches within the tenant's request rate.
constexpr absl::Duration kDialPause = absl::Milliseconds(5);
// The number of streams that a client may open before it has read the server's settings.
constexpr int kCallsOnAConnection = 100;
constexpr int kCallsAtOnce = 10;

std::string HttpCall(const Attacker& attacker, const std::string& method, const std::string& body,
                     std::size_t missing_bytes = 0) {
  return fmt::format(
      "POST /api/v1/{} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n"
      "Content-Length: {}\r\n\r\n{}",
      method, attacker.admin().endpoint().token, body.size() + missing_bytes, body);
}

// Sends the text on each of `count` connections, and reads nothing.
void Hold(Attacker& attacker, const std::string& what, uint32_t port, int count,
          const std::string& text) {
  attacker.Repeat(absl::ZeroDuration(), [&attacker, what, port, count, text] {
    std::vector<Fd> held;
    for (int i = 0; i < count && SleepFor(kDialPause, attacker.stop()); ++i) {
      absl::StatusOr<Fd> socket = DialLoopback(port);
      if (!socket.ok()) continue;
      send(socket->get(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      held.push_back(*std::move(socket));
      attacker.Count(what);
    }
    SleepFor(kHoldTime, attacker.stop());
  });
}

// Describes calls that are made at a steady rate, never read, and then held open for `hold`.
struct UnreadCalls {
  std::string what;
  int count;
  int per_second;
  absl::Duration hold;
};

void MakeUnreadCalls(Attacker& attacker, const UnreadCalls& calls,
                     const google::protobuf::Message& request) {
  const std::string path = PathOf(MethodForRequest(request));
  const absl::Duration pause = absl::Seconds(kCallsAtOnce) / calls.per_second;
  v1::Job unread;
  std::deque<Connection> held;
  for (int made = 0; made < calls.count && SleepFor(pause, attacker.stop()); made += kCallsAtOnce) {
    if (made % kCallsOnAConnection == 0) held.emplace_back(std::to_string(attacker.ports().grpc));
    for (int call = 0; call < kCallsAtOnce; ++call) {
      held.back().Start({path, attacker.admin().endpoint().token, "", request, unread, nullptr});
    }
    held.back().Flush();
    attacker.Count(calls.what, kCallsAtOnce);
  }
  SleepFor(calls.hold, attacker.stop());
}

// Submits a job that stays open, because its pool has no runner.
std::string SubmitWaitingJob(Attacker& attacker) {
  v1::CreateJobRequest request = TimeTravel();
  request.mutable_spec()->set_pool("nobody");
  v1::Job job;
  attacker.Call("small_job", attacker.admin(), request, job);
  return job.id();
}

}  // namespace

void HoldConnections(Attacker& attacker) {
  v1::WatchJobRequest watch;
  watch.set_id(SubmitWaitingJob(attacker));
  attacker.Repeat(absl::ZeroDuration(), [&attacker, watch] {
    MakeUnreadCalls(attacker,
                    {.what = "grpc_watches", .count = 2000, .per_second = 200, .hold = kHoldTime},
                    watch);
  });
  // Flood at four times the request rate. The tenant's other calls succeed between floods.
  attacker.Repeat(absl::Seconds(3), [&attacker] {
    MakeUnreadCalls(attacker, {.what = "flood_calls", .count = 6000, .per_second = 2000},
                    v1::ListJobsRequest());
  });

  const Ports& ports = attacker.ports();
  Hold(attacker, "http_watches", ports.web, 200,
       HttpCall(attacker, "WatchJob", fmt::format(R"({{"id":"{}"}})", watch.id())));
  Hold(attacker, "exports", ports.web, 20, HttpCall(attacker, "ExportTenant", ""));
  Hold(attacker, "slow_bodies", ports.web, 100, HttpCall(attacker, "Upload", "{", 1 << 20));
  Hold(attacker, "slow_headers", ports.web, 200, "GET / HTTP/1.1\r\nHost: lo");
  Hold(attacker, "slow_headers", ports.status, 200, "GET /healthz HTTP/1.1\r\nHost: lo");
  Hold(attacker, "silent_connections", ports.grpc, 200, "");
}

}  // namespace faultline::bench
