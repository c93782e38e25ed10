#pragma once

#include <memory>
#include <vector>

#include "coordinator/core/job_observer.h"
#include "coordinator/memory/feed.h"

namespace faultline::coordinator {

struct MemoryOptions {
  // Whether to schedule weekly re-proofs and new proofs. An embedded coordinator does not, because
  // it has no permanent runner.
  bool schedules_jobs = true;
  std::vector<FeedSubscriber> subscribers;
};

// Returns the observer that records verdicts in the memory, schedules weekly re-proofs, and passes
// activity events to the subscribers.
absl::StatusOr<std::unique_ptr<JobObserver>> RecoverMemory(const Reader& store,
                                                           MemoryOptions options);

}  // namespace faultline::coordinator
