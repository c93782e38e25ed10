// The runner's main loop.
#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "runner/daemon/coordinator_client.h"
#include "runner/daemon/health_monitor.h"
#include "runner/daemon/worker.h"

namespace faultline::runner {

// The runner's side of RunnerService.Exchange, the long poll to the coordinator. It reports the
// leases that it holds, and starts and stops attempts at tasks as the coordinator directs. Each
// attempt runs on its own thread, which calls `worker` to do the task.
class Runner {
 public:
  // `session_id` identifies this runner process, and must be new for each Runner.
  Runner(std::string session_id, v1::RunnerProfile profile, CoordinatorClient& coordinator,
         Worker worker, HealthMonitor::Checks checks = {});

  // Serves until Drain or Quit takes effect. Returns an error if the coordinator refuses this
  // runner. No attempt is still running when it returns. Call it once.
  absl::Status Run();

  // Stops taking tasks. Run returns once the running tasks have finished and been reported.
  // Thread-safe.
  void Drain();

  // Stops the running tasks. Run returns after one brief try at giving their leases back.
  // Thread-safe.
  void Quit();

  // Returns an error unless the runner is connected and healthy. Thread-safe.
  absl::Status Ready() const;

 private:
  // One attempt, from the grant of its lease until the coordinator knows that it has ended.
  struct Slot {
    v1::LeaseId lease;
    // The lease expires at this time, on the steady clock.
    absl::Time deadline;
    // `stop_work` stops the task. `stop_everything` also stops the sending of its log.
    std::stop_source stop_work;
    std::stop_source stop_everything;
    // True if the coordinator has revoked the lease, which is then no longer reported.
    bool revoked = false;
    // The attempt's thread sets this as it ends.
    std::optional<v1::Completion> completion;
    std::jthread thread;
  };

  struct PendingExchange {
    v1::ExchangeRequest request;
    absl::Duration timeout;
    // A stop is requested on this token when the runner has news that the request lacks, such as a
    // finished task. The call is then cancelled and a new request is sent.
    std::stop_token outdated;
  };

  absl::Status Serve();
  void WatchHealth(const std::stop_token& stop);
  // Returns nullopt when the runner should exit.
  std::optional<PendingExchange> NextExchange();
  PendingExchange BuildExchange() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Apply(const v1::ExchangeRequest& request, v1::ExchangeResponse response, absl::Time sent);
  void Start(v1::Grant grant, absl::Time deadline) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Slot* Find(const v1::LeaseId& lease) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ReturnAllLeases();

  const std::string session_id_;
  const v1::RunnerProfile profile_;
  CoordinatorClient& coordinator_;
  const Worker worker_;
  HealthMonitor health_;
  std::stop_source quit_;
  std::atomic<bool> connected_ = false;

  absl::Mutex mutex_;
  uint64_t sequence_ ABSL_GUARDED_BY(mutex_) = 0;
  bool profile_wanted_ ABSL_GUARDED_BY(mutex_) = true;
  bool draining_ ABSL_GUARDED_BY(mutex_) = false;
  // Cancels the exchange in flight, unless that exchange carries completions.
  std::stop_source exchange_outdated_ ABSL_GUARDED_BY(mutex_);
  std::list<Slot> slots_ ABSL_GUARDED_BY(mutex_);
};

// Returns the runner's profile, which describes it to the coordinator: how many tasks it runs at a
// time (`slots`), its toolchains, and every capability of this build.
v1::RunnerProfile MakeProfile(uint32_t slots, const std::vector<std::string>& toolchains);

// Returns the number of CPUs that this process may use.
uint32_t DefaultSlots();

}  // namespace faultline::runner
