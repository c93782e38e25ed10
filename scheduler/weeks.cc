#include "scheduler/weeks.h"

#include <algorithm>

#include "common/ids.h"

namespace faultline::scheduler {
namespace {

constexpr absl::Duration kWeek = absl::Hours(7 * 24);
constexpr absl::Time kFirstSunday = absl::FromUnixSeconds(int64_t{3} * 24 * 3600);
constexpr absl::Duration kMaxStartDelay = absl::Hours(4);
constexpr absl::Duration kSpread = absl::Hours(16);

}  // namespace

uint32_t WeekOf(absl::Time time) {
  return static_cast<uint32_t>(std::max<int64_t>((time - kFirstSunday) / kWeek, 0));
}

absl::Time StartOfWeek(uint32_t week) {
  return kFirstSunday + kWeek * week;
}

std::string WeekStartDate(uint32_t week) {
  return absl::FormatTime("%Y-%m-%d", StartOfWeek(week), absl::UTCTimeZone());
}

absl::Time WeeklySlot(uint32_t week, std::string_view tenant, uint64_t index, uint64_t count) {
  const int tenant_hash = std::stoi(Sha256(tenant).substr(0, 4), nullptr, 16);
  const double progress = static_cast<double>(index) / static_cast<double>(count);
  return StartOfWeek(week) + kMaxStartDelay * tenant_hash / 0x10000 + kSpread * progress;
}

}  // namespace faultline::scheduler
