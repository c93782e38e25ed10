// Converts users' text files to UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace faultline {

// Converts UTF-8 or UTF-16, with or without a byte order mark, to UTF-8 without one. Keeps line
// endings. For any other encoding, returns InvalidArgument with the line number; the caller adds
// the file name.
absl::StatusOr<std::string> DecodeText(std::string_view bytes);

}  // namespace faultline
