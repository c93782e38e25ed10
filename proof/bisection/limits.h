// Limits on the number of runs in a bisection.
#pragma once

#include <cstdint>

namespace faultline::proof::bisection {

// A bisection needs one run before the fix and one on it.
inline constexpr uint32_t kMinRuns = 2;
inline constexpr uint32_t kDefaultRuns = 200;
// The maximum bounds the coordinator's work: to choose the next run, it rereads all earlier runs
// after each new result.
inline constexpr uint32_t kMaxRuns = 1000;

}  // namespace faultline::proof::bisection
