// A tenant's connection to a forge, and the repositories that it covers. Pure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/forge/github/session.h"
#include "faultline/store/v1/forge.pb.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

using store::v1::ForgeRecord;

// The outbox's channel. It has a lane for each repository, and an entry asks for a sync.
inline const std::string kForgeChannel = "forge";

// Checks the request, but for whether the forge accepts its credentials.
absl::StatusOr<ForgeRecord> RecordFor(const v1::ConnectForgeRequest& request);

github::Login LoginOf(const ForgeRecord& record);

// Who the jobs and changes that come from the forge are ascribed to.
Caller ForgeCaller(const std::string& tenant);

// Nothing if the tenant has none, or is not active.
absl::StatusOr<std::optional<ForgeRecord>> ActiveConnection(const Reader& reader,
                                                            const std::string& tenant);

// The forge's name for a repository. Nothing unless it lies directly under the clone root.
std::optional<github::Slug> PathOnForge(const v1::ForgeConnection& connection,
                                        std::string_view repository);

// The names of the tenant's repositories that have one.
absl::StatusOr<std::vector<std::string>> ListCoveredRepositories(
    const Reader& reader, const std::string& tenant, const v1::ForgeConnection& connection);

// As PathOnForge, and nothing unless the tenant's memory knows the repository.
absl::StatusOr<std::optional<github::Slug>> SlugOf(const Reader& reader, const std::string& tenant,
                                                   const ForgeRecord& record,
                                                   const std::string& repository);

// Asks for the repository to be compared with the forge. Requests that wait become one.
absl::Status RequestSync(Batch& batch, const std::string& tenant, const std::string& repository);

// The same for all that the tenant's connection covers.
absl::Status RequestAllSyncs(Batch& batch, const std::string& tenant);

// The feed's follower: it asks for a sync after whatever the forge should hear of.
absl::Status RequestSyncForActivity(const std::string& tenant, const v1::Activity& event,
                                    Batch& batch);

absl::StatusOr<v1::ForgeConnection> SaveConnection(const Caller& caller, ForgeRecord record,
                                                   Batch& batch);
absl::StatusOr<v1::ForgeConnection> GetForgeConnection(const Caller& caller,
                                                       const v1::GetForgeConnectionRequest& request,
                                                       const Reader& store);
absl::StatusOr<v1::DisconnectForgeResponse> DisconnectForge(
    const Caller& caller, const v1::DisconnectForgeRequest& request, Batch& batch);

}  // namespace faultline::coordinator
