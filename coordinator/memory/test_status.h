// What verdicts do to memory tests. Only a conclusive one changes anything, and never one from an
// older job than the last that did.
#pragma once

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Unspecified for a verdict that is not conclusive.
v1::Guarding GuardingAfter(v1::Verdict verdict);
v1::Health HealthAfter(v1::Verdict verdict);

// For an ended re-proof, bisection or mutation that was started for a memory test.
absl::Status RecordVerdict(const JobRecords& job, Batch& batch);

// For an ended health check. One with a user's own revision or variables changes nothing.
absl::Status RecordHealth(const JobRecords& job, Batch& batch);

}  // namespace faultline::coordinator
