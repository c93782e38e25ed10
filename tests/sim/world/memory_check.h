#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/sim/world/auditor.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// Checks that a core recovered from the disk agrees with the live one.
class MemoryCheck {
 public:
  // It points into a core.
  struct Memory {
    const coordinator::Jobs* jobs = nullptr;
    const coordinator::Tasks* tasks = nullptr;
  };

  MemoryCheck(const World& world, const Auditor& auditor) : world_(world), auditor_(auditor) {}

  // An event that fills in `memory`, and changes nothing.
  static coordinator::Event Expose(Memory& memory);

  void DiskChanged() { recovered_.reset(); }
  void Compare(const Memory& live, const coordinator::Reader& disk, uint64_t epoch, Moment now);

 private:
  std::string Describe(const Memory& memory) const;

  const World& world_;
  const Auditor& auditor_;
  std::optional<std::string> recovered_;
};

}  // namespace faultline::sim
