#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "coordinator/core/event.h"

namespace faultline::testing {

// Returns a source that yields these events in order.
inline coordinator::EventSource SourceOf(std::vector<coordinator::Event> events) {
  return [events = std::move(events),
          next = std::size_t{0}]() mutable -> std::optional<coordinator::Event> {
    if (next == events.size()) return std::nullopt;
    return std::move(events[next++]);
  };
}

}  // namespace faultline::testing
