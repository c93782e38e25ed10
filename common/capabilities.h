// Protobuf ignores fields that it does not know, and an ignored edit would be a wrong verdict. So a
// runner lists what it understands, and is given only tasks that use nothing else. Both lists come
// from the schema, so a new field cannot be forgotten.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/task.pb.h"

namespace faultline {

// Every field and enum value that a task can hold in this build, sorted.
std::vector<std::string> KnownCapabilities();

// Those that this task uses, and the offers that it needs, sorted.
std::vector<std::string> CapabilitiesNeededBy(const v1::Task& task);

// Offers: what a runner's operator has given it, as against what its build understands.
std::string ToolchainCapability(std::string_view name);
std::string FixtureCapability(std::string_view name);
inline constexpr std::string_view kModelCapability = "model:drafts";
bool IsOffer(std::string_view capability);

}  // namespace faultline
