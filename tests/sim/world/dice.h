#pragma once

#include <cstdint>
#include <iterator>
#include <random>

#include "absl/time/time.h"

namespace faultline::sim {

// All chance in a simulation. It uses no standard distribution, as those differ between libraries.
// Roll at most once in an expression: compilers differ in the order of evaluation.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  // Both ends are included.
  int Between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<uint64_t>(most - least + 1));
  }

  bool Percent(int chance) { return Between(1, 100) <= chance; }

  // In whole milliseconds.
  absl::Duration UpTo(absl::Duration most) {
    return absl::Milliseconds(Between(0, static_cast<int>(absl::ToInt64Milliseconds(most))));
  }

  // Requires that there is a choice.
  template <typename Choices>
  auto& OneOf(Choices& choices) {
    return *std::next(std::begin(choices), Between(0, static_cast<int>(std::size(choices)) - 1));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace faultline::sim
