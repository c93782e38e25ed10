// Constants of mutation jobs that the command line also needs.
#pragma once

#include <cstdint>

namespace faultline::proof {

// The maximum number of mutants in one job.
inline constexpr uint32_t kMaxMutants = 200;

// A test is strong if it catches at least this share of the counted mutants.
inline constexpr uint32_t kStrongPercent = 60;

}  // namespace faultline::proof
