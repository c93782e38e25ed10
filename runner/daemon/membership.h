#pragma once

#include <stop_token>
#include <string>

#include "common/files.h"
#include "common/rpc/endpoint.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::runner {

struct JoinOptions {
  std::string token_file;
  std::string name;
  // Where the credential is kept, so that a restart needs no join token.
  fs::path credential_file;
};

// Returns the runner's own credential: the one that was kept for this join token if the coordinator
// still knows it, and else a new one. With no token, it is the only one that was kept. Waits for a
// coordinator that is away, until a stop is requested.
absl::StatusOr<v1::JoinResponse> JoinFleet(Endpoint endpoint, const JoinOptions& options,
                                           const std::stop_token& stop);

}  // namespace faultline::runner
