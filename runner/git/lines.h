// Comparing and merging text line by line. No attribute, driver or setting has a say.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::git {

// The numbers, from 1, of the lines of `after` that `before` lacks. None for binary content.
absl::StatusOr<std::set<uint32_t>> AddedLines(std::string_view before, std::string_view after);

// The changes as `git diff` shows them.
absl::StatusOr<std::string> UnifiedDiff(const std::string& path, std::string_view before,
                                        std::string_view after);

// `base` with the changes of both sides. Nothing if they conflict.
absl::StatusOr<std::optional<std::string>> MergeLines(std::string_view base, std::string_view ours,
                                                      std::string_view theirs);

}  // namespace faultline::git
