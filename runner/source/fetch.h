#pragma once

#include <stop_token>
#include <string>

#include "runner/source/sources.h"

namespace faultline::runner {

struct FetchRequest {
  // A bare repository, or an empty folder.
  fs::path mirror;
  std::string url;
  // Empty: every reference, and the server's HEAD.
  std::string commit;
};

// Brings the mirror up to the moment of the call. Callers that wait for their turn, in any process,
// share one fetch. A server that denies access or is not trusted is bad input.
absl::Status Fetch(const FetchRequest& request, const SourceOptions& options,
                   const std::stop_token& stop);

}  // namespace faultline::runner
