#pragma once

#include <cstdint>
#include <optional>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/accounts/authentication.h"
#include "scheduler/rate_limiter.h"

namespace faultline::coordinator {

// The checks that every call passes, on whatever transport it came. Thread-safe.
class CallAuthorizer {
 public:
  // With `everyone`, no token is asked for, and each call is that caller's.
  CallAuthorizer(const Store& store, uint32_t requests_per_second,
                 std::optional<Caller> sole_caller)
      : store_(store), sole_caller_(std::move(sole_caller)), limiter_(requests_per_second) {}

  absl::StatusOr<Caller> Admit(const Credentials& credentials, Access access);

  // Whether a call that was admitted earlier still would be. It does not count as a request.
  absl::StatusOr<Caller> Check(const Credentials& credentials, Access access) const;

 private:
  const Store& store_;
  const std::optional<Caller> sole_caller_;

  absl::Mutex mutex_;
  scheduler::RateLimiter limiter_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::coordinator
