#pragma once

#include <deque>
#include <map>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/fleet_load.h"
#include "coordinator/loop/loop.h"

namespace faultline::v1 {
class Load;
}  // namespace faultline::v1

namespace faultline::coordinator {

// Periodically samples each tenant's runner slots and its running and waiting tasks, and keeps the
// recent samples in RAM only. Thread-safe.
class LoadHistory {
 public:
  explicit LoadHistory(Loop& loop);

  // Returns the load of the caller's tenant in each kept sample, and then in a sample taken now.
  absl::StatusOr<v1::Load> For(const Caller& caller);

 private:
  struct Sample {
    absl::Time time;
    std::map<std::string, FleetLoad::Tenant> tenants;
  };

  absl::StatusOr<Sample> Take();
  void KeepSampling(const std::stop_token& stop);

  Loop& loop_;
  absl::Mutex mutex_;
  std::deque<Sample> samples_ ABSL_GUARDED_BY(mutex_);
  std::jthread sampler_;
};

}  // namespace faultline::coordinator
