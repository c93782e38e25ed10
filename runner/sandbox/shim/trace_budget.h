// The limit on the size of a trace, the record of the programs and paths that a command used.
#pragma once

#include <cstddef>

namespace faultline::shim {

// Bounds the RAM that a trace uses, since the run's caps do not apply to the process that records
// it.
class TraceBudget {
 public:
  // Accounts for one string or record. Returns false if the budget is exhausted.
  bool Take(std::size_t bytes) {
    constexpr std::size_t kOverheadBytes = 64;
    used_bytes_ += bytes + kOverheadBytes;
    return !exhausted();
  }

  bool exhausted() const { return used_bytes_ > kMaxBytes; }

 private:
  static constexpr std::size_t kMaxBytes = 32 << 20;

  std::size_t used_bytes_ = 0;
};

}  // namespace faultline::shim
