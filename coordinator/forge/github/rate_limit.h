#pragma once

#include <deque>

#include "absl/time/time.h"
#include "common/http_client/client.h"

namespace faultline::github {

// One account's standing with GitHub's primary and secondary rate limits. Reads no clock.
class RateLimit {
 public:
  // Returns when the request may be sent. If that is not after `now`, it counts as sent.
  absl::Time Admit(bool writes, absl::Time now);

  // Takes in an answer, and returns whether it is a refusal because of a limit.
  bool Learn(const HttpResponse& response, absl::Time now);

  absl::Time paused_until() const { return paused_until_; }

 private:
  absl::Time paused_until_ = absl::InfinitePast();
  // For the next refusal that does not say how long to wait.
  absl::Duration backoff_ = absl::Minutes(1);
  std::deque<absl::Time> last_minutes_writes_;
};

}  // namespace faultline::github
