// Updates the status of remembered tests (the stored regression tests) from verdicts. A verdict is
// ignored if it is inconclusive, or if a newer job has already updated the same status.
#pragma once

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// These convert a verdict to a test's new status: whether it still catches its bug, and whether it
// passes on the default branch. Both return UNSPECIFIED for an inconclusive verdict.
v1::Guarding GuardingAfter(v1::Verdict verdict);
v1::Health HealthAfter(v1::Verdict verdict);

// Handles an ended re-proof (does the test still catch its bug?), bisection or mutation job that
// was started for a remembered test.
absl::Status RecordVerdict(const JobRecords& job, Batch& batch);

// Records the results of an ended health check (a run of the tests on the default branch). Changes
// no test's status if a user gave the job a revision or environment variables, because it then says
// nothing about the default branch as it is.
absl::Status RecordHealth(const JobRecords& job, Batch& batch);

}  // namespace faultline::coordinator
