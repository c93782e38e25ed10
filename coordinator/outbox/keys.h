// The outbox's keys in the store, by the rules of coordinator/store/keys.h.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "common/ids.h"

namespace faultline::coordinator::keys {

// OutboxLane. Its key is hashed, so that it may hold any text.
inline const std::string kAllLanes = "outbox-lane/";

inline std::string Lanes(std::string_view tenant) {
  return fmt::format("{}{}/", kAllLanes, tenant);
}

inline std::string Lane(std::string_view tenant, std::string_view channel, std::string_view key) {
  return fmt::format("{}{}/{}", Lanes(tenant), channel, Sha256(key));
}

// OutboxEntry. `lane` comes from Lane.
inline std::string LaneEntries(std::string_view lane) {
  return fmt::format("outbox/{}/", lane.substr(kAllLanes.size()));
}

inline std::string LaneEntry(std::string_view lane, uint64_t number) {
  return fmt::format("{}{:016x}", LaneEntries(lane), number);
}

// OutboxTally
inline std::string OutboxTally(std::string_view tenant) {
  return fmt::format("counter/{}/outbox", tenant);
}

}  // namespace faultline::coordinator::keys
