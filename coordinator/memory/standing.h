// What verdicts do to memory tests. Only a conclusive one changes anything, and never one from an
// older job than the last that did.
#pragma once

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// For an ended re-proof, bisection or mutation that was started for a memory test.
absl::Status KeepVerdict(const JobRecords& job, Batch& batch);

// For an ended health check. One of another revision than the default branch changes nothing.
absl::Status KeepHealth(const JobRecords& job, Batch& batch);

}  // namespace faultline::coordinator
