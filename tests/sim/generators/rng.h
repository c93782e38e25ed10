#pragma once

#include <cstdint>
#include <iterator>
#include <random>

#include "absl/time/time.h"

namespace faultline::sim {

// The simulation's only source of randomness. It avoids the standard distributions, which differ
// between libraries. Draw at most once per expression, because compilers differ in evaluation
// order.
class Rng {
 public:
  explicit Rng(uint64_t seed) : engine_(seed) {}

  // Both ends are included.
  int Between(int min, int max) {
    return min + static_cast<int>(engine_() % static_cast<uint64_t>(max - min + 1));
  }

  bool Percent(int chance) { return Between(1, 100) <= chance; }

  // In whole milliseconds.
  absl::Duration UpTo(absl::Duration max) {
    return absl::Milliseconds(Between(0, static_cast<int>(absl::ToInt64Milliseconds(max))));
  }

  // `choices` must not be empty.
  template <typename Choices>
  auto& OneOf(Choices& choices) {
    return *std::next(std::begin(choices), Between(0, static_cast<int>(std::size(choices)) - 1));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace faultline::sim
