// Parses the commands and sizes that a settings file gives as strings.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace faultline::runner {

// Splits a command into words by the shell's quoting rules. Returns InvalidArgument for syntax that
// needs a shell, such as a pipe or a variable.
absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command);

// Returns the number of bytes in a size such as "512MB" or "1.5 GiB". The unit is required.
absl::StatusOr<uint64_t> ParseSize(std::string_view text);

// Returns the name that `typed` most likely misspells, or nullopt if none is close.
std::optional<std::string_view> NearestName(std::string_view typed,
                                            std::span<const std::string_view> names);

}  // namespace faultline::runner
