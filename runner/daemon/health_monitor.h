#pragma once

#include <functional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace faultline::runner {

// Whether this host is fit for work. It tells a fault of the runner, which costs a task nothing,
// from a fault that follows the task. Thread-safe.
class HealthMonitor {
 public:
  struct Checks {
    // Cheap, such as a look at the disk.
    std::function<absl::Status()> quick;
    // Such as the sandbox's self-test.
    std::function<absl::Status()> thorough;
  };

  // With no checks, the host is always fit.
  explicit HealthMonitor(Checks checks = {}) : checks_(std::move(checks)) {}

  // Both return whether the host is fit. An unfit host is always checked thoroughly.
  bool CheckPeriodically() { return Check(!problem().empty()); }
  bool CheckAfterFault() { return Check(/*thoroughly=*/true); }

  // Empty while the host is fit.
  std::string problem() const;

 private:
  bool Check(bool thoroughly);

  const Checks checks_;
  // Held during a check, so that an older answer cannot replace a newer one.
  absl::Mutex checking_;
  mutable absl::Mutex mutex_;
  std::string problem_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
