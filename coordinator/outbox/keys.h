// The store's keys for the outbox, which holds outgoing messages until they are delivered. They
// follow the rules of coordinator/store/keys.h.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "common/ids.h"

namespace faultline::coordinator::keys {

// The value is an OutboxLane: one queue of outgoing messages. `channel` is the kind of message, and
// `key` names the queue within that channel. `key` is hashed, so that it can be any text.
inline const std::string kAllLanes = "outbox-lane/";

inline std::string Lanes(std::string_view tenant) {
  return fmt::format("{}{}/", kAllLanes, tenant);
}

inline std::string Lane(std::string_view tenant, std::string_view channel, std::string_view key) {
  return fmt::format("{}{}/{}", Lanes(tenant), channel, Sha256(key));
}

// The value is an OutboxEntry. `lane` is a key that Lane returned.
inline std::string LaneEntries(std::string_view lane) {
  return fmt::format("outbox/{}/", lane.substr(kAllLanes.size()));
}

inline std::string LaneEntry(std::string_view lane, uint64_t number) {
  return fmt::format("{}{:016x}", LaneEntries(lane), number);
}

// The value is an OutboxCounters.
inline std::string OutboxCounters(std::string_view tenant) {
  return fmt::format("counter/{}/outbox", tenant);
}

}  // namespace faultline::coordinator::keys
