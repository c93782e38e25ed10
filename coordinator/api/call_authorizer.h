#pragma once

#include <cstdint>
#include <optional>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/accounts/authentication.h"
#include "scheduler/rate_limiter.h"

namespace faultline::coordinator {

// Authenticates, authorizes and rate-limits calls from every transport (gRPC and HTTP).
// Thread-safe.
class CallAuthorizer {
 public:
  // If `sole_caller` is set, no token is required and every call is made as that caller.
  CallAuthorizer(const Store& store, uint32_t requests_per_second,
                 std::optional<Caller> sole_caller)
      : store_(store), sole_caller_(std::move(sole_caller)), limiter_(requests_per_second) {}

  absl::StatusOr<Caller> Admit(const Credentials& credentials, Access access);

  // Repeats the checks of Admit for a call in progress, without counting towards the rate limit.
  absl::StatusOr<Caller> Check(const Credentials& credentials, Access access) const;

 private:
  const Store& store_;
  const std::optional<Caller> sole_caller_;

  absl::Mutex mutex_;
  scheduler::RateLimiter limiter_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::coordinator
