// The list of all ecosystems. An ecosystem is Faultline's support for one language and its tools.
#pragma once

#include <span>
#include <vector>

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner {

// Returns all ecosystems in priority order. If several match a file or command, the first is used.
std::span<const Ecosystem* const> Ecosystems();

// Returns one member (such as `toolset`) of each ecosystem that sets it, in priority order.
template <typename Aspect>
std::vector<const Aspect*> CollectAspects(const Aspect* Ecosystem::* member) {
  std::vector<const Aspect*> aspects;
  for (const Ecosystem* ecosystem : Ecosystems()) {
    if (ecosystem->*member != nullptr) aspects.push_back(ecosystem->*member);
  }
  return aspects;
}

}  // namespace faultline::runner
