#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common/rpc/channel.h"
#include "tests/bench/fleet/figures.h"

namespace faultline::bench {

// The ports of a coordinator on loopback.
struct Ports {
  uint32_t grpc = 0;
  uint32_t web = 0;
  uint32_t status = 0;
};

// Returns random bytes, which the store cannot compress.
std::string RandomContent(std::size_t size);

// A tenant that misbehaves in several ways at once, each on its own thread. Thread-safe, except for
// Repeat and Stop.
class Attacker {
 public:
  // The tenant's jobs go only to its own runner, which is in this pool.
  static constexpr const char* kPool = "hostile";

  // Creates the tenant, with an admin and a runner.
  Attacker(const Ports& ports, const std::string& operator_token);

  const Ports& ports() const { return ports_; }
  const Channel& admin() const { return admin_; }
  const Channel& runner() const { return runner_; }
  std::stop_token stop() const { return stop_.get_token(); }

  // Calls `attack` repeatedly on a new thread, with a pause after each call.
  void Repeat(absl::Duration pause, std::function<void()> attack);

  // Makes a call, and retries while the coordinator is overloaded. Counts the outcome as WHAT_taken
  // or WHAT_refused. Returns true if the call was accepted.
  bool Call(const std::string& what, const Channel& channel,
            const google::protobuf::Message& request, google::protobuf::Message& response);
  bool Call(const std::string& what, const Channel& channel,
            const google::protobuf::Message& request);

  void Count(const std::string& what, double amount = 1);

  // Stops every attack, and returns the counts.
  Figures Stop();

 private:
  const Ports ports_;
  const Channel admin_;
  const Channel runner_;
  std::stop_source stop_;
  absl::Mutex mutex_;
  Figures counts_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::jthread> threads_;
};

}  // namespace faultline::bench
