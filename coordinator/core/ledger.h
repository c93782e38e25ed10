// Booking sandbox time, and how much of its quota a tenant has used.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "scheduler/quota.h"

namespace faultline::coordinator {

// Books the task's last attempt, which has just ended, in the same batch. The time is what the
// runner claims, but never more than the lease lasted.
void MeterAttempt(Batch& batch, const JobRecords& job, TaskRecord& task, absl::Duration claimed);

// Adds a row to the ledger, and to the month's total if it is billed. `row` must be unique.
absl::Status AddLedgerEntry(Batch& batch, const std::string& tenant, std::string_view row,
                            const v1::UsageEntry& entry);

struct QuotaUsage {
  v1::Tenant tenant;
  absl::Duration billed;

  absl::Duration quota() const { return FromProto(tenant.limits().monthly_quota()); }
  scheduler::QuotaState quota_state() const { return scheduler::StateOfQuota(billed, quota()); }
};

absl::StatusOr<QuotaUsage> ReadQuotaUsage(const Reader& reader, const std::string& tenant,
                                          const std::string& month);

}  // namespace faultline::coordinator
