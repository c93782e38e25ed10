// What every job command does once it has a spec.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "cli/commands/submission.h"
#include "cli/view/console.h"

namespace faultline::cli {

// Submits the job, shows its progress, and returns it in its final state. An interrupt cancels it.
// An embedded command stays for the job's follow-ups too, since no other would run them.
absl::StatusOr<v1::Job> RunJob(Submission submission, const JobFlags& flags,
                               const Console& console);

// Takes each follow-up once it has ended, and the number of those that are still to come.
using OnFollowUp = std::function<void(const v1::Job& job, std::size_t left)>;

// Like RunJob, and waits for the follow-ups, and for theirs, in a fleet too.
absl::StatusOr<v1::Job> RunJobAndFollowUps(Submission submission, const JobFlags& flags,
                                           const Console& console, const OnFollowUp& on_end);

// Starts the embedded runner, and returns the session id that its jobs must name, if any.
absl::StatusOr<std::string> StartRunner(const Submission& submission, const JobFlags& flags,
                                        Connection& connection);

// Like FollowJob, for a job of this command's own: an interrupt cancels it.
absl::StatusOr<v1::Job> AwaitJob(Connection& connection, const std::string& id, bool json,
                                 const Console& console);

// Shows a job's progress until it ends.
absl::StatusOr<v1::Job> FollowJob(Connection& connection, const std::string& id, bool json,
                                  const Console& console);

// Prints an ended job, and returns its exit code. A refused job is the error instead.
absl::StatusOr<int> Report(const absl::StatusOr<v1::Job>& job, bool json, const Console& console);

}  // namespace faultline::cli
