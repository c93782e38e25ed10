// Uploads and logs are stored in pieces, so that no single commit of them delays the event loop for
// long.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace faultline::coordinator {

inline constexpr std::size_t kMaxPieceBytes = std::size_t{32} << 10;

// One record of an upload or a log.
struct Piece {
  std::string key;
  // Points into the content that was split.
  std::string_view bytes;
};

}  // namespace faultline::coordinator
