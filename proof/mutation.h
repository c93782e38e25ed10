// Constants of mutation jobs that the command line also needs.
#pragma once

#include <cstdint>

namespace faultline::proof {

// The maximum number of mutants in one job.
inline constexpr uint32_t kMaxMutants = 200;

// A test is strong if it catches at least this percentage of the mutants. Mutants that gave no
// usable result, such as those that do not compile, are left out.
inline constexpr uint32_t kStrongPercent = 60;

}  // namespace faultline::proof
