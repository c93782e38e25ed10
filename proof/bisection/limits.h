// How many runs a bisection may count.
#pragma once

#include <cstdint>

namespace faultline::proof::bisection {

// One before the fix and one on it.
inline constexpr uint32_t kMinRuns = 2;
inline constexpr uint32_t kDefaultRuns = 200;
// Every replay goes through all the runs so far.
inline constexpr uint32_t kMaxRuns = 1000;

}  // namespace faultline::proof::bisection
