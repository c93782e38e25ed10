#include "coordinator/store/uploads.h"

#include "common/status.h"
#include "coordinator/store/keys.h"

namespace faultline::coordinator {

absl::StatusOr<std::vector<Piece>> MissingUploadPieces(const Reader& reader,
                                                       std::string_view tenant,
                                                       std::string_view digest,
                                                       std::string_view content) {
  std::vector<Piece> pieces;
  std::string first = keys::Upload(tenant, digest);
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, reader.Get(first));
  if (stored) return pieces;

  for (std::size_t at = kMaxPieceBytes; at < content.size(); at += kMaxPieceBytes) {
    pieces.push_back({keys::UploadPiece(tenant, digest, at), content.substr(at, kMaxPieceBytes)});
  }
  pieces.push_back({std::move(first), content.substr(0, kMaxPieceBytes)});
  return pieces;
}

absl::StatusOr<std::optional<std::string>> ReadUpload(const Reader& reader, std::string_view tenant,
                                                      std::string_view digest) {
  const std::string first = keys::Upload(tenant, digest);
  ASSIGN_OR_RETURN(std::optional<std::string> content, reader.Get(first));
  if (!content) return content;
  RETURN_IF_ERROR(reader.Scan({.prefix = first + '/'}, [&content](auto /*key*/, auto piece) {
    content->append(piece);
    return true;
  }));
  return content;
}

}  // namespace faultline::coordinator
