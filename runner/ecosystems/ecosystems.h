#pragma once

#include <span>

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner {

// Returns all ecosystems in priority order. If several match a file or command, the first is used.
std::span<const Ecosystem* const> Ecosystems();

}  // namespace faultline::runner
