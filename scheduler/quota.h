// How the use of its monthly quota restricts a tenant's work.
#pragma once

#include "absl/time/time.h"

namespace faultline::scheduler {

enum class QuotaState {
  kNormal,
  // At least 80% is used. Jobs get a warning, and the scheduled weekly jobs stop, to leave the rest
  // of the quota for users' jobs.
  kLow,
  // New jobs are refused. Open jobs finish, so that their runs so far are not wasted.
  kExhausted,
};

// A quota of zero means no limit.
inline QuotaState StateOfQuota(absl::Duration used, absl::Duration quota) {
  if (quota <= absl::ZeroDuration() || 5 * used < 4 * quota) return QuotaState::kNormal;
  return used < quota ? QuotaState::kLow : QuotaState::kExhausted;
}

}  // namespace faultline::scheduler
