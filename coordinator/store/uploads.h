// Uploads: content that a tenant stores under its SHA-256 digest.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/store/piece.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Splits the content into pieces, each of which is one record of the store. Returns the pieces to
// write, or none if the upload is stored already. They must be written in order: the last one makes
// the upload visible to ReadUpload.
absl::StatusOr<std::vector<Piece>> MissingUploadPieces(const Reader& reader,
                                                       std::string_view tenant,
                                                       std::string_view digest,
                                                       std::string_view content);

// Returns nullopt if there is no complete upload with this digest.
absl::StatusOr<std::optional<std::string>> ReadUpload(const Reader& reader, std::string_view tenant,
                                                      std::string_view digest);

}  // namespace faultline::coordinator
