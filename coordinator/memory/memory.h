#pragma once

#include <memory>
#include <vector>

#include "coordinator/core/job_observer.h"
#include "coordinator/memory/feed.h"

namespace faultline::coordinator {

struct MemoryOptions {
  // Whether to start weekly re-proofs and new proofs unasked. An embedded coordinator has no runner
  // for them.
  bool schedules_jobs = true;
  std::vector<FeedSubscriber> subscribers;
};

// The overseer that turns verdicts into memory, and Sundays into re-proofs.
absl::StatusOr<std::unique_ptr<JobObserver>> RecoverMemory(const Reader& store,
                                                           MemoryOptions options);

}  // namespace faultline::coordinator
