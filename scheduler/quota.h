// What a tenant's use of its monthly quota means for its work.
#pragma once

#include "absl/time/time.h"

namespace faultline::scheduler {

enum class QuotaState {
  kNormal,
  // 80% is used. Jobs carry a warning, and weekly work stops so that people can go on.
  kLow,
  // New jobs are refused. Open ones finish, as half a proof is worth nothing.
  kExhausted,
};

// A quota of zero is none.
inline QuotaState StateOfQuota(absl::Duration used, absl::Duration quota) {
  if (quota <= absl::ZeroDuration() || 5 * used < 4 * quota) return QuotaState::kNormal;
  return used < quota ? QuotaState::kLow : QuotaState::kExhausted;
}

}  // namespace faultline::scheduler
