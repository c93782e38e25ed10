// Limits the rate of requests for each key.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "absl/time/time.h"

namespace faultline::scheduler {

// Admits `per_second` requests a second for each key, with bursts of up to two seconds' worth. Not
// thread-safe.
class RateLimiter {
 public:
  explicit RateLimiter(uint32_t per_second) : interval_(absl::Seconds(1) / per_second) {}

  bool Admit(const std::string& key, absl::Time now) {
    absl::Time& paid_until = paid_until_.try_emplace(key, now).first->second;
    const absl::Time next = std::max(paid_until, now) + interval_;
    if (next - now > absl::Seconds(2)) return false;
    paid_until = next;
    return true;
  }

 private:
  absl::Duration interval_;
  // Each admitted request moves its key's time one interval further ahead. A request is refused if
  // that would put the time more than two seconds in the future.
  std::map<std::string, absl::Time> paid_until_;
};

}  // namespace faultline::scheduler
