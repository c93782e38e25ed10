// Exchanges a join token for the runner's own credential, and stores it.
#pragma once

#include <stop_token>
#include <string>

#include "common/files.h"
#include "common/rpc/endpoint.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::runner {

// How a runner identifies itself when it joins.
struct JoinOptions {
  std::string token_file;
  std::string name;
  // The credential is stored under this path, so that a restart needs no join token.
  fs::path credential_file;
};

// Returns the runner's credential. Reuses the one stored for this join token if the coordinator
// still accepts it, and otherwise joins. Without a token, exactly one stored credential must exist.
// Retries while the coordinator is unavailable, until a stop is requested.
absl::StatusOr<v1::JoinResponse> JoinFleet(Endpoint endpoint, const JoinOptions& options,
                                           const std::stop_token& stop);

}  // namespace faultline::runner
