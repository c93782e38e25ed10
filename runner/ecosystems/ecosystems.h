#pragma once

#include <span>

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner {

// Every language. Where several could answer a question, the earlier one does.
std::span<const Ecosystem* const> Ecosystems();

}  // namespace faultline::runner
