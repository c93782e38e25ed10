#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace faultline::runner {

inline constexpr std::size_t kMaxDraftFiles = 5;
inline constexpr std::size_t kMaxDraftFileBytes = 128 << 10;

// Contents by path.
using DraftFiles = std::map<std::string, std::string>;

// A file as prompts show it and as answers give it: a line `FILE: path`, and a fenced block.
std::string FormatFile(std::string_view path, std::string_view content);

// The files in a model's answer. The prose around them is ignored. Bad input, in words for the
// model, if there is none, or one is cut off, too large, or has a path that is not plain.
absl::StatusOr<DraftFiles> ParseAnswer(std::string_view answer);

}  // namespace faultline::runner
