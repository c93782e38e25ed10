// What every job command does once it has a spec.
#pragma once

#include "cli/commands/submission.h"
#include "cli/view/console.h"

namespace faultline::cli {

// Submits the job, shows its progress, and returns it in its final state. An interrupt cancels it.
absl::StatusOr<v1::Job> RunJob(Submission submission, const JobFlags& flags,
                               const Console& console);

// Shows a job's progress until it ends.
absl::StatusOr<v1::Job> FollowJob(Connection& connection, const std::string& id, bool json,
                                  const Console& console);

// Prints an ended job, and returns its exit code. A refused job is the error instead.
absl::StatusOr<int> Report(const absl::StatusOr<v1::Job>& job, bool json, const Console& console);

}  // namespace faultline::cli
