// A tenant's stored connection to a forge, such as GitHub, and the repositories that the connection
// covers. Nothing here does I/O.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/forge/interface/forge.h"
#include "faultline/store/v1/forge.pb.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

using store::v1::ForgeRecord;

// The name of the channel for syncs in the outbox, the stored queue of outgoing work. A sync brings
// a repository's checks and pull requests on the forge up to date. Each repository has its own
// queue in the outbox, and each entry asks for one sync.
inline const std::string kForgeChannel = "forge";

// Returns the implementation that serves the connection.
const forge::Forge& ForgeOf(const v1::ForgeConnection& connection);

// Returns the caller that is recorded for the jobs and changes that come from the forge.
Caller ForgeCaller(const std::string& tenant, const v1::ForgeConnection& connection);

// Returns nullopt if the tenant has no connection or is not active.
absl::StatusOr<std::optional<ForgeRecord>> GetActiveConnection(const Reader& reader,
                                                               const std::string& tenant);

// Returns the path on the forge, such as "acme/shop", of the repository with this canonical name,
// such as "github.com/acme/shop". Returns nullopt unless the name is the connection's clone root
// ("github.com") followed by a path that the forge allows.
std::optional<std::string> PathOnForge(const v1::ForgeConnection& connection,
                                       std::string_view repository);

// Returns the names of the tenant's known repositories that have a path on the forge.
absl::StatusOr<std::vector<std::string>> ListCoveredRepositories(
    const Reader& reader, const std::string& tenant, const v1::ForgeConnection& connection);

// Queues a sync of the repository, in place of any that is still waiting.
absl::Status RequestSync(Batch& batch, const std::string& tenant, const std::string& repository);

// Queues a sync of every repository that the tenant's connection covers.
absl::Status RequestAllSyncs(Batch& batch, const std::string& tenant);

// A FeedSubscriber, called for each event of the tenant's activity feed. Queues a sync if the event
// may change what the forge should show. If the event announces a newly stored regression test
// whose files are not committed, also records that a sync must propose those files in a pull
// request.
absl::Status RequestSyncForActivity(const std::string& tenant, const v1::Activity& event,
                                    Batch& batch);

// Replaces the tenant's connection, and queues a sync of every repository that the new one covers.
absl::StatusOr<v1::ForgeConnection> SaveConnection(const Caller& caller, ForgeRecord record,
                                                   Batch& batch);

// forge_service.proto specifies these two methods.
absl::StatusOr<v1::ForgeConnection> GetForgeConnection(const Caller& caller,
                                                       const v1::GetForgeConnectionRequest& request,
                                                       const Reader& store);
absl::StatusOr<v1::DisconnectForgeResponse> DisconnectForge(
    const Caller& caller, const v1::DisconnectForgeRequest& request, Batch& batch);

}  // namespace faultline::coordinator
