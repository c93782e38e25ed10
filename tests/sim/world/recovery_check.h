#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/sim/world/auditor.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// Checks that a core recovered from the disk agrees with the live one.
class RecoveryCheck {
 public:
  RecoveryCheck(const World& world, const Auditor& auditor) : world_(world), auditor_(auditor) {}

  void DiskChanged() { recovered_.reset(); }
  void Compare(coordinator::Core& live, const coordinator::Reader& disk, uint64_t epoch,
               Moment now);

 private:
  std::string Describe(CoreTestPeer core) const;

  const World& world_;
  const Auditor& auditor_;
  std::optional<std::string> recovered_;
};

}  // namespace faultline::sim
