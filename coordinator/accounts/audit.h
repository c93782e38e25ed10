// The audit log. An event is added in the same batch as the change that it records, and is never
// modified.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// Appends an event to `owner`'s audit log. Events for kHostedOwner, which owns the runners that all
// tenants share, go to the default tenant's log.
absl::Status Audit(Batch& batch, const std::string& owner, const Caller& caller,
                   std::string action);

absl::StatusOr<v1::ListAuditEventsResponse> ListAuditEvents(
    const Caller& caller, const v1::ListAuditEventsRequest& request, const Reader& store);

}  // namespace faultline::coordinator
