// The settings that admins manage: a tenant's Labs (opt-in automatic jobs), and its repositories. A
// repository's settings control its two pre-merge checks: the guard, which runs the stored
// regression tests, and the gate, which checks a change's new tests.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "faultline/v1/memory_service.pb.h"

namespace faultline::coordinator {

// The type of the activity event that is published when Labs changes.
inline constexpr const char* kLabsUpdated = "labs.updated";

absl::StatusOr<v1::Labs> LabsOf(const Reader& reader, const std::string& tenant);

// Returns the stored repository at `url`, or else a new one with default settings. A new one is
// counted against the tenant's limit on repositories, which may fail, but it is not stored: the
// caller must do that.
absl::StatusOr<v1::KnownRepository> KnownOrNewRepository(Batch& batch, const std::string& tenant,
                                                         const std::string& url);

absl::StatusOr<v1::Labs> GetLabs(const Caller& caller, const v1::GetLabsRequest& request,
                                 const Reader& store);
absl::StatusOr<v1::Labs> UpdateLabs(const Caller& caller, const v1::UpdateLabsRequest& request,
                                    Batch& batch);
absl::StatusOr<v1::KnownRepository> SetRepository(const Caller& caller,
                                                  const v1::SetRepositoryRequest& request,
                                                  Batch& batch);
absl::StatusOr<v1::ListRepositoriesResponse> ListRepositories(
    const Caller& caller, const v1::ListRepositoriesRequest& request, const Reader& store);

}  // namespace faultline::coordinator
