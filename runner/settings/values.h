// The small languages inside a settings file's strings.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace faultline::runner {

// Splits a command into words by the shell's rules of quoting. What only a shell could carry out,
// such as a pipe or a variable, is bad input.
absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command);

// The bytes in a size such as "512MB" or "1.5 GiB". The unit is required.
absl::StatusOr<uint64_t> ParseSize(std::string_view text);

// The name that `typed` is most likely a misspelling of, if any is near.
std::optional<std::string_view> NearestName(std::string_view typed,
                                            std::span<const std::string_view> names);

}  // namespace faultline::runner
