#pragma once

#include <string>
#include <vector>

#include "coordinator/api/method.h"
#include "coordinator/store/piece.h"

namespace faultline::coordinator {

// Writes the pieces of an upload or a log through the event loop, one in each loop step, no faster
// than the tenant's limit on its write rate. Blocks until all are committed. `durability` applies
// only to the last piece, since syncing it to disk syncs the others too.
absl::Status WritePieces(const Backend& backend, const std::string& tenant,
                         const std::vector<Piece>& pieces, Durability durability);

}  // namespace faultline::coordinator
