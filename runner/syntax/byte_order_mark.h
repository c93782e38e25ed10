// Handles the byte order mark that some editors write.
#pragma once

#include <string_view>

namespace faultline::runner {

// Returns the text without a leading UTF-8 byte order mark.
inline std::string_view WithoutBom(std::string_view text) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

}  // namespace faultline::runner
