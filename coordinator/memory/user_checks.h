// Decides whether a job that a user started counts as its head commit's guard (the check for known
// bugs) or gate (the check of its new tests). A user chooses the base, the environment variables
// and the runner, and could otherwise make any change pass.
#pragma once

#include <optional>
#include <string>

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Returns why the ended job may not become the check, as a clause, or nullopt if it may. `check` is
// the current check, which may already name this job.
absl::StatusOr<std::optional<std::string>> WhyNotTheCheck(const JobRecords& job,
                                                          const v1::Check& check,
                                                          const v1::KnownRepository& repository,
                                                          Batch& batch);

}  // namespace faultline::coordinator
