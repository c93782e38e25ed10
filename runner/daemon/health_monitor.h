// Health checks of the runner's host.
#pragma once

#include <functional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace faultline::runner {

// Tracks whether this host can run tasks. The runner uses it after an infrastructure error (a
// "fault"): if the host is to blame, the task uses up none of its retries. Thread-safe.
class HealthMonitor {
 public:
  struct Checks {
    // A cheap check, such as one of free disk space.
    std::function<absl::Status()> quick;
    // An expensive check, such as the sandbox's self-test.
    std::function<absl::Status()> thorough;
  };

  // With no checks, the host is always healthy.
  explicit HealthMonitor(Checks checks = {}) : checks_(std::move(checks)) {}

  // Both methods run the quick check, and return whether the host is healthy. CheckAfterFault also
  // runs the thorough check, and CheckPeriodically does so only while the host is unhealthy.
  bool CheckPeriodically() { return Check(!problem().empty()); }
  bool CheckAfterFault() { return Check(/*thoroughly=*/true); }

  // Returns why the host is unhealthy, or an empty string if it is healthy.
  std::string problem() const;

 private:
  bool Check(bool thoroughly);

  const Checks checks_;
  // This mutex is held during a check, so that an older result cannot replace a newer one.
  absl::Mutex checking_;
  mutable absl::Mutex mutex_;
  std::string problem_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
