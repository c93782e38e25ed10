// What an admin sets: a tenant's Labs, and its repositories.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "faultline/v1/memory_service.pb.h"

namespace faultline::coordinator {

// The type of the feed's event for a change of Labs.
inline constexpr const char* kLabsUpdated = "labs.updated";

absl::StatusOr<v1::Labs> LabsOf(const Reader& reader, const std::string& tenant);

// The repository at this address, as it is stored or as it would start out. It reserves room for a
// new one, and does not store it.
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
