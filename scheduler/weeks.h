// The calendar of the jobs that run once a week. A week starts on Sunday at 00:00 UTC, and weeks
// are numbered from the first Sunday of 1970.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/time/time.h"

namespace faultline::scheduler {

uint32_t WeekOf(absl::Time time);
absl::Time StartOfWeek(uint32_t week);

// Returns the week's Sunday as YYYY-MM-DD.
std::string WeekStartDate(uint32_t week);

// Returns when job number `index` of a tenant's `count` weekly jobs is due, counted from 0. The
// jobs are spread evenly over most of Sunday, and each tenant starts at a different time.
absl::Time WeeklySlot(uint32_t week, std::string_view tenant, uint64_t index, uint64_t count);

}  // namespace faultline::scheduler
