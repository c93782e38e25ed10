// Updates the status of remembered tests (the stored regression tests) from verdicts. A verdict is
// ignored if it is inconclusive, or if a newer job has already updated the same status.
#pragma once

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Both return UNSPECIFIED for an inconclusive verdict.
v1::Guarding GuardingAfter(v1::Verdict verdict);
v1::Health HealthAfter(v1::Verdict verdict);

// Handles an ended re-proof (does the test still catch its bug?), bisection or mutation job that
// was started for a remembered test.
absl::Status RecordVerdict(const JobRecords& job, Batch& batch);

// Handles an ended health check (a run of the tests on the default branch). Changes nothing if a
// user chose its revision or environment variables.
absl::Status RecordHealth(const JobRecords& job, Batch& batch);

}  // namespace faultline::coordinator
