#pragma once

#include <cstdint>

namespace faultline::proof {

// The most mutants that one job may ask for.
inline constexpr uint32_t kMaxMutants = 200;

// A test is strong if it catches at least this share of the counted mutants.
inline constexpr uint32_t kStrongPercent = 60;

}  // namespace faultline::proof
