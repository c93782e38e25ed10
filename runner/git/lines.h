// Compares and merges text line by line. Git attributes, drivers and settings have no effect.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::git {

// Returns the numbers, counted from 1, of the lines that `after` adds. Returns none for binary
// content.
absl::StatusOr<std::set<uint32_t>> AddedLines(std::string_view before, std::string_view after);

// Returns the changes in the format of `git diff`.
absl::StatusOr<std::string> UnifiedDiff(const std::string& path, std::string_view before,
                                        std::string_view after);

// Returns the three-way merge, or nullopt on a conflict.
absl::StatusOr<std::optional<std::string>> MergeLines(std::string_view base, std::string_view ours,
                                                      std::string_view theirs);

}  // namespace faultline::git
