// The real core in a made-up world of tenants, runners and faults, all of which follow from a seed.
#pragma once

#include <cstdint>
#include <optional>
#include <ostream>

#include "tests/sim/world/planted_bugs.h"
#include "tests/sim/world/rules.h"
#include "tests/sim/world/timeline.h"

namespace faultline::sim {

struct Report {
  // The first, if any.
  std::optional<Violation> violation;
  Tally tally;
};

// Uses one thread and no real time. `trace`, if given, is told all that happens.
Report Simulate(uint64_t seed, const PlantedBug& bug = {}, std::ostream* trace = nullptr);

}  // namespace faultline::sim
