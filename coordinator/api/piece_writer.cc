#include "coordinator/api/piece_writer.h"

namespace faultline::coordinator {

absl::Status WritePieces(const Backend& backend, const std::string& tenant,
                         const std::vector<Piece>& pieces, Durability durability) {
  for (const Piece& piece : pieces) {
    backend.disk.Throttle(tenant, piece.bytes.size());
    const bool last = &piece == &pieces.back();
    // No tenant is passed to Apply, so the write skips the loop's per-tenant queues. It has been
    // throttled already, and must not wait twice.
    RETURN_IF_ERROR(backend.loop.Apply([&](Batch& batch) {
      batch.Put(piece.key, std::string(piece.bytes), last ? durability : Durability::kUnsynced);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
