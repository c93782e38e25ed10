// Whether a commit may be merged: its guard, its gate, and what people have decided about them.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "faultline/v1/memory_service.pb.h"

namespace faultline::coordinator {

// Judged by the repository's present settings. NotFound if the repository is unknown.
absl::StatusOr<v1::Checks> ReadChecks(const Reader& reader, const std::string& tenant,
                                      const std::string& repository, const std::string& commit);

// Records how a guard or a gate stands, if it counts as its head's check. Ignores any other job.
absl::Status RecordCheckJob(const JobRecords& job, Batch& batch);

// The repository has gained or lost a test that guards, so its guards so far are out of date.
absl::Status InvalidateGuards(Batch& batch, const std::string& tenant,
                              const std::string& repository);

// Starts the guard if the repository has tests, and the gate if that is on. `base` is the tip of
// `base_branch`. Each is started once for a base and a head, unless `again` or it is out of date. A
// base that has only moved on waits for the running job's end, so call this again after it. If a
// job cannot be started, an earlier result that no longer holds is withdrawn.
absl::StatusOr<v1::Checks> StartPullRequestChecks(const Caller& caller,
                                                  const std::string& repository, uint32_t number,
                                                  const std::string& base, const std::string& head,
                                                  Batch& batch, JobControl& jobs,
                                                  bool again = false,
                                                  const std::string& base_branch = "");

absl::StatusOr<v1::Checks> GetChecks(const Caller& caller, const v1::GetChecksRequest& request,
                                     const Reader& store);
absl::StatusOr<v1::Checks> OverrideGuard(const Caller& caller,
                                         const v1::OverrideGuardRequest& request, Batch& batch);
absl::StatusOr<v1::Checks> AcceptGate(const Caller& caller, const v1::AcceptGateRequest& request,
                                      Batch& batch);

}  // namespace faultline::coordinator
