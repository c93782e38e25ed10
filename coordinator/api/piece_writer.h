#pragma once

#include <string>
#include <vector>

#include "coordinator/api/method.h"
#include "coordinator/store/piece.h"

namespace faultline::coordinator {

// Writes the pieces of an upload or a log through the event loop, one in each loop step, at the
// tenant's disk rate. Blocks until all are committed. Only the last piece has `durability`; syncing
// it syncs the others too.
absl::Status WritePieces(const Backend& backend, const std::string& tenant,
                         const std::vector<Piece>& pieces, Durability durability);

}  // namespace faultline::coordinator
