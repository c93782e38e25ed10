// Syncing one repository with its forge, such as GitHub.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "coordinator/core/event.h"
#include "coordinator/forge/connection.h"
#include "coordinator/forge/interface/forge.h"

namespace faultline::coordinator {

// Runs a change in the event loop, and waits until its writes are on disk. Returns the change's
// error, or the store's.
using ApplyChange = std::function<absl::Status(const Event&)>;

// A repository, and the connection that covers it.
struct SyncTarget {
  std::string tenant;
  ForgeRecord record;
  // The repository's canonical name.
  std::string repository;
  // The repository's path on the forge.
  std::string path;
};

// Compares the current state of the forge with the coordinator's records, and does whatever is
// missing: it starts and publishes checks, sets the fixes of incidents, and proposes tests.
// Idempotent.
//
// A failure in one of these does not stop the others. Returns the first retryable error, or else
// the first.
absl::Status SyncRepository(const SyncTarget& target, const Reader& store, const ApplyChange& apply,
                            forge::Client& client, const std::stop_token& stop);

}  // namespace faultline::coordinator
