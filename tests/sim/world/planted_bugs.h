// Bugs that the simulation must find. They are planted around the core, at its disk and its door,
// so the product has no switch for them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tests/sim/world/world.h"

namespace faultline::sim {

struct PlantedBug {
  std::string_view name;
  // The rule that it should be seen to break.
  std::string_view rule;
  // If set, it changes each commit on its way to the disk.
  void (*on_commit)(coordinator::Writes&, coordinator::Durability&) = nullptr;
  // If set, it acts in the turn, right after the core has taken in an exchange.
  void (*on_exchange)(const Caller&, const v1::ExchangeRequest&, Batch&, CoreTestPeer) = nullptr;
};

const std::vector<PlantedBug>& PlantedBugs();
std::optional<PlantedBug> FindPlantedBug(std::string_view name);

}  // namespace faultline::sim
