#include "coordinator/forge/interface/errors.h"

#include <cstdint>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "common/status.h"

namespace faultline::forge {
namespace {

constexpr const char* kRateLimitPayload = "faultline/rate-limited-until";

}  // namespace

absl::Status RateLimitError(absl::Time until) {
  absl::Status status =
      Error(absl::StatusCode::kResourceExhausted, "the forge's rate limit lasts until {}",
            absl::FormatTime("%H:%M:%S UTC", until, absl::UTCTimeZone()));
  const std::string payload = std::to_string(absl::ToUnixMicros(until));
  status.SetPayload(kRateLimitPayload, absl::Cord(payload));
  return status;
}

std::optional<absl::Time> RateLimitedUntil(const absl::Status& status) {
  const auto payload = status.GetPayload(kRateLimitPayload);
  int64_t microseconds = 0;
  if (!payload || !absl::SimpleAtoi(std::string(*payload), &microseconds)) return std::nullopt;
  return absl::FromUnixMicros(microseconds);
}

bool IsRetryable(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || RateLimitedUntil(status);
}

}  // namespace faultline::forge
