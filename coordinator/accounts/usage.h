// The UsageService methods, which read and correct the ledger of each tenant's sandbox time.
#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// Returns InvalidArgument unless `month` has the form YYYY-MM.
absl::Status CheckMonth(const std::string& month);

// Both of these require that the request's month is set.
absl::StatusOr<v1::Usage> GetUsage(const Caller& caller, const v1::GetUsageRequest& request,
                                   const Reader& store);
absl::StatusOr<v1::ListUsageEntriesResponse> ListUsageEntries(
    const Caller& caller, const v1::ListUsageEntriesRequest& request, const Reader& store);

absl::StatusOr<v1::UsageEntry> CorrectUsage(const Caller& caller,
                                            const v1::CorrectUsageRequest& request, Batch& batch);

}  // namespace faultline::coordinator
