// The errors of a call to a forge. No error contains a secret.
//
//   NotFound            The forge has no such object.
//   Unauthenticated     The forge refused the credentials.
//   PermissionDenied    The login lacks a permission, or the address policy forbids the host.
//   ResourceExhausted   A rate limit applies (see RateLimitError), or the response is too long.
//   InvalidArgument     The operation can never succeed with these arguments.
//   FailedPrecondition  The forge refused the request for any other reason.
//   Unavailable         The forge is unreachable, has failed, or sent a malformed response.
//   DeadlineExceeded    The forge did not respond in time.
//   Cancelled           A stop was requested.
#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace faultline::forge {

// Returns the error for a rate limit that ends at `until`. The client sends nothing before then.
absl::Status RateLimitError(absl::Time until);

// Returns the end of the rate limit if `status` is a RateLimitError, and nullopt otherwise.
std::optional<absl::Time> RateLimitedUntil(const absl::Status& status);

// Returns true if a later attempt may succeed without a person fixing anything.
bool IsRetryable(const absl::Status& status);

}  // namespace faultline::forge
