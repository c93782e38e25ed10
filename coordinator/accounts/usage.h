// Reading and correcting the ledger, as UsageService specifies.
#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// Bad input unless it is YYYY-MM.
absl::Status CheckMonth(const std::string& month);

// The requests' months must be set.
absl::StatusOr<v1::Usage> GetUsage(const Caller& caller, const v1::GetUsageRequest& request,
                                   const Reader& store);
absl::StatusOr<v1::ListUsageEntriesResponse> ListUsageEntries(
    const Caller& caller, const v1::ListUsageEntriesRequest& request, const Reader& store);

absl::StatusOr<v1::UsageEntry> CorrectUsage(const Caller& caller,
                                            const v1::CorrectUsageRequest& request, Batch& batch);

}  // namespace faultline::coordinator
