// Who changed what. Events are only ever added, in the batch that makes the change.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// What concerns hosted runners is recorded in the default tenant.
absl::Status Audit(Batch& batch, const std::string& owner, const Caller& caller,
                   std::string action);

absl::StatusOr<v1::ListAuditEventsResponse> ListAuditEvents(
    const Caller& caller, const v1::ListAuditEventsRequest& request, const Reader& store);

}  // namespace faultline::coordinator
