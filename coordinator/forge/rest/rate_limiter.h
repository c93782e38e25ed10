// Keeps requests within the rate limits of a forge (a code host such as GitHub).
#pragma once

#include <cstddef>
#include <deque>

#include "absl/time/time.h"
#include "common/http_client/client.h"

namespace faultline::forge {

// Decides when one account may send its next request. It obeys the Retry-After and X-RateLimit
// headers, and limits the rate of writes. Reads no clock. Not thread-safe.
class RateLimiter {
 public:
  explicit RateLimiter(std::size_t max_writes_per_minute)
      : max_writes_per_minute_(max_writes_per_minute) {}

  // Returns the earliest time at which the request may be sent. If that time is not after `now`,
  // the request is counted as sent.
  absl::Time Admit(bool is_write, absl::Time now);

  // Updates the limits from a response. Returns true if a rate limit refused the request.
  bool RecordResponse(const HttpResponse& response, absl::Time now);

  absl::Time paused_until() const { return paused_until_; }

 private:
  const std::size_t max_writes_per_minute_;
  absl::Time paused_until_ = absl::InfinitePast();
  // The pause after the next refusal that does not say how long to wait.
  absl::Duration backoff_ = absl::Minutes(1);
  // The times of the writes of the last minute, oldest first.
  std::deque<absl::Time> recent_writes_;
};

}  // namespace faultline::forge
