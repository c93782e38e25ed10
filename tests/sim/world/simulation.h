// Deterministic simulation: the real core among simulated tenants, runners and faults, all derived
// from one seed.
#pragma once

#include <cstdint>
#include <optional>
#include <ostream>

#include "tests/sim/world/planted_bugs.h"
#include "tests/sim/world/rules.h"
#include "tests/sim/world/timeline.h"

namespace faultline::sim {

struct Report {
  // The first violation, if any.
  std::optional<Violation> violation;
  Counts counts;
};

// Runs one seed, on the calling thread and in simulated time. Writes every event to `trace`, if
// given.
Report Simulate(uint64_t seed, const PlantedBug& bug = {}, std::ostream* trace = nullptr);

}  // namespace faultline::sim
