// faultline-hostile acts as one misbehaving tenant of a coordinator on loopback. On SIGTERM it
// stops, and prints what it did.

#include <iostream>
#include <stop_token>

#include "common/flags/command.h"
#include "common/rpc/endpoint.h"
#include "common/rpc/tcp_listener.h"
#include "common/signals.h"
#include "tests/bench/fleet/hostile/attacks.h"

namespace faultline::bench {
namespace {

// The program stops by itself after this time, in case its parent has died.
constexpr absl::Duration kMaxAttackTime = absl::Minutes(2);

absl::StatusOr<int> Attack(const Ports& ports, const std::string& token_file) {
  std::stop_source stop;
  const SignalWatcher signals([&stop](int /*signal*/) { stop.request_stop(); });
  RaiseOpenFileLimit();
  ASSIGN_OR_RETURN(const std::string token, ReadToken(token_file));

  Attacker attacker(ports, token);
  HoldConnections(attacker);
  SubmitCostlyJobs(attacker);
  RunHostileRunner(attacker);
  SendCostlyRequests(attacker);
  std::cout << "started\n" << std::flush;
  SleepFor(kMaxAttackTime, stop.get_token());
  Print(attacker.Stop());
  return kExitGood;
}

int Main(int argc, char** argv) {
  Command program("faultline-hostile", "Misbehaves as one tenant of a coordinator on loopback.");
  Ports ports;
  std::string token_file;
  program.Add("--port PORT", ports.grpc, "The coordinator's, for gRPC").Required();
  program.Add("--web-port PORT", ports.web, "For its JSON API").Required();
  program.Add("--http-port PORT", ports.status, "For its probes").Required();
  program.Add("--token-file FILE", token_file, "An operator's token").Required();
  program.OnRun([&] { return Attack(ports, token_file); });
  return program.Main(argc, argv);
}

}  // namespace
}  // namespace faultline::bench

int main(int argc, char** argv) {
  return faultline::bench::Main(argc, argv);
}
