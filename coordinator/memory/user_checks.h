// Decides whether the result of a job that a user started may be recorded as one of its head
// commit's two merge checks: the guard (the check for known bugs) or the gate (the check of its new
// tests). A user chooses the job's base, environment variables and runner, and so could make any
// change pass if every job counted.
#pragma once

#include <optional>
#include <string>

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Returns why the ended job may not be recorded as the commit's check, as a clause such as "it
// chose its own runner", or nullopt if it may. `check` is the commit's current check, which may
// already name this job.
absl::StatusOr<std::optional<std::string>> WhyNotTheCheck(const JobRecords& job,
                                                          const v1::Check& check,
                                                          const v1::KnownRepository& repository,
                                                          Batch& batch);

}  // namespace faultline::coordinator
