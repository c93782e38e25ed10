// The calendar of weekly work. A week starts on Sunday at 00:00 UTC, and is named by its number
// since 1970.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/time/time.h"

namespace faultline::scheduler {

uint32_t WeekOf(absl::Time time);
absl::Time StartOfWeek(uint32_t week);

// YYYY-MM-DD.
std::string WeekStartDate(uint32_t week);

// When the `index`th of a tenant's `count` jobs is due, counted from 0. They are spread evenly over
// most of the Sunday, and tenants begin at different times.
absl::Time WeeklySlot(uint32_t week, std::string_view tenant, uint64_t index, uint64_t count);

}  // namespace faultline::scheduler
