#pragma once

#include <memory>
#include <vector>

#include "coordinator/core/job_observer.h"
#include "coordinator/memory/feed.h"

namespace faultline::coordinator {

struct MemoryOptions {
  // Whether to schedule jobs that prove stored tests again, weekly and after the rules change. A
  // coordinator that is embedded in a command does not, because it has no permanent runner.
  bool schedules_jobs = true;
  std::vector<FeedSubscriber> subscribers;
};

// Returns the observer that records verdicts in the test memory (the stored regression tests),
// schedules weekly re-proofs, and passes activity events to the subscribers.
absl::StatusOr<std::unique_ptr<JobObserver>> RecoverMemory(const Reader& store,
                                                           MemoryOptions options);

}  // namespace faultline::coordinator
