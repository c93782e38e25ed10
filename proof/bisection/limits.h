// How many runs a bisection may count.
#pragma once

#include <cstdint>

namespace faultline::proof::bisection {

// One before the fix and one on it.
inline constexpr uint32_t kFewestRuns = 2;
inline constexpr uint32_t kDefaultRuns = 200;
// Every replay goes through all the runs so far.
inline constexpr uint32_t kMostRuns = 1000;

}  // namespace faultline::proof::bisection
