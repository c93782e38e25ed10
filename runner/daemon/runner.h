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

// The runner's side of RunnerService.Exchange: it reports what it holds, and starts and stops work
// as it is told. It knows nothing of what the work is.
class Runner {
 public:
  // `session_id` must be new for each Runner.
  Runner(std::string session_id, v1::RunnerProfile profile, CoordinatorClient& coordinator,
         Worker worker, HealthMonitor::Checks checks = {});

  // Serves until Drain or Quit has had its effect. An error means that the coordinator refuses this
  // runner. No work is left running on return. Call it once.
  absl::Status Run();

  // Takes no more work, and leaves when the running work is done and reported. Thread-safe.
  void Drain();

  // Stops the running work, tries briefly to hand it back, and leaves. Thread-safe.
  void Quit();

  // Whether it is in touch with its coordinator and fit for work. Thread-safe.
  absl::Status Ready() const;

 private:
  struct Slot {
    v1::LeaseId lease;
    // When the lease runs out, on the steady clock.
    absl::Time deadline;
    std::stop_source stop_work;
    std::stop_source stop_everything;
    // The coordinator has taken the lease away, and wants to hear no more of it.
    bool revoked = false;
    // Set as the thread ends.
    std::optional<v1::Completion> completion;
    std::jthread thread;
  };

  struct PendingExchange {
    v1::ExchangeRequest request;
    absl::Duration timeout;
    // Requested when the request is out of date.
    std::stop_token outdated;
  };

  absl::Status Serve();
  void WatchHealth(const std::stop_token& stop);
  // Nothing once it is time to leave.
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
  // Cancels the exchange in flight, if that is one that waits.
  std::stop_source exchange_outdated_ ABSL_GUARDED_BY(mutex_);
  std::list<Slot> slots_ ABSL_GUARDED_BY(mutex_);
};

// A profile that declares all that this build understands.
v1::RunnerProfile MakeProfile(uint32_t slots, const std::vector<std::string>& toolchains);

// The number of CPUs that this process may use.
uint32_t DefaultSlots();

}  // namespace faultline::runner
