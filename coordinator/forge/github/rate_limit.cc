#include "coordinator/forge/github/rate_limit.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "common/text.h"

namespace faultline::github {
namespace {

// GitHub allows 80.
constexpr std::size_t kWritesPerMinute = 70;
// Its budgets last an hour, so a longer wait can only come from a wrong clock.
constexpr absl::Duration kMaxPause = absl::Hours(1);

std::optional<int64_t> NumberIn(const HttpResponse& response, const std::string& header) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(response.Header(header), &number)) return std::nullopt;
  return number;
}

// How long the response says to wait.
std::optional<absl::Duration> StatedPause(const HttpResponse& response, absl::Time now) {
  if (const auto seconds = NumberIn(response, "retry-after")) return absl::Seconds(*seconds);
  const auto reset = NumberIn(response, "x-ratelimit-reset");
  if (!reset || NumberIn(response, "x-ratelimit-remaining") != 0) return std::nullopt;
  return absl::FromUnixSeconds(*reset) - now;
}

}  // namespace

absl::Time RateLimit::Admit(bool writes, absl::Time now) {
  if (now < paused_until_ || !writes) return paused_until_;
  std::erase_if(last_minutes_writes_,
                [now](absl::Time sent) { return sent + absl::Minutes(1) <= now || sent > now; });
  if (last_minutes_writes_.size() >= kWritesPerMinute) {
    return last_minutes_writes_.front() + absl::Minutes(1);
  }
  last_minutes_writes_.push_back(now);
  return now;
}

bool RateLimit::Learn(const HttpResponse& response, absl::Time now) {
  std::optional<absl::Duration> pause = StatedPause(response, now);
  // 403 is also the answer to a missing permission.
  const bool refused = response.status == 429 ||
                       (response.status == 403 &&
                        (pause || Contains(absl::AsciiStrToLower(response.body), "rate limit")));
  if (refused && !pause) {
    pause = backoff_;
    backoff_ *= 2;
  }
  if (response.ok()) backoff_ = absl::Minutes(1);
  if (pause) paused_until_ = now + std::clamp(*pause, absl::Seconds(1), kMaxPause);
  return refused;
}

}  // namespace faultline::github
