#pragma once

#include <memory>
#include <vector>

#include "coordinator/core/job_observer.h"
#include "coordinator/memory/feed.h"

namespace faultline::coordinator {

struct MemoryOptions {
  // Whether to schedule the jobs that check that stored tests still catch their bugs. Such jobs run
  // weekly, and after the rules for what counts as proof have changed. A coordinator that is
  // embedded in a CLI command does not schedule them, because it has no permanent runner.
  bool schedules_jobs = true;
  std::vector<FeedSubscriber> subscribers;
};

// Returns the job observer that maintains the test memory (the stored regression tests). It records
// the verdicts of ended jobs there, schedules the weekly checks of the stored tests, and passes
// activity events to the subscribers. Reads `store` to find the tenants that need such checks.
absl::StatusOr<std::unique_ptr<JobObserver>> RecoverMemory(const Reader& store,
                                                           MemoryOptions options);

}  // namespace faultline::coordinator
