#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace faultline {

// Turns a text file as people save it, in UTF-8 or UTF-16 and with or without a byte order mark,
// into UTF-8 without one. Line ends are kept. Anything else is bad input, and the error gives the
// line; the caller adds the file's name.
absl::StatusOr<std::string> DecodeText(std::string_view bytes);

}  // namespace faultline
