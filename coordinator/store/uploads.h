// Content that a tenant stores by digest. A large upload is kept in pieces, so that storing it
// never holds up the loop's commits for long.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// For uploads and logs. A sync of the loop waits for each piece that was written before it.
inline constexpr std::size_t kMaxPieceBytes = std::size_t{32} << 10;

struct Piece {
  std::string key;
  // Points into the content.
  std::string_view bytes;
};

// What remains to be written, in order: nothing if the upload is stored already. Readers see the
// upload once the last piece is written.
absl::StatusOr<std::vector<Piece>> MissingUploadPieces(const Reader& reader,
                                                       std::string_view tenant,
                                                       std::string_view digest,
                                                       std::string_view content);

// Nothing if there is no whole upload with this digest.
absl::StatusOr<std::optional<std::string>> ReadUpload(const Reader& reader, std::string_view tenant,
                                                      std::string_view digest);

}  // namespace faultline::coordinator
