#pragma once

#include <string>

#include "runner/git/address.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

struct FetchRequest {
  // A bare repository, or an empty folder.
  fs::path mirror;
  std::string url;
  // Empty: every reference, and the server's HEAD.
  std::string commit;
};

// Brings the mirror up to the moment of the call. Callers that wait for their turn, in any process,
// share one fetch. A server that denies access, is not trusted, or redirects to what the runner may
// not read is bad input.
absl::Status Fetch(const FetchRequest& request, const SourceContext& context);

// The tenant's login, if the address is on the host of the task's own repository.
absl::StatusOr<Login> LoginFor(const git::Address& address, const SourceContext& context);

// The certificate authorities for HTTPS. Empty: the system's.
std::string CaFileOf(const SourceOptions& options);

inline constexpr int kMaxRedirects = 3;

}  // namespace faultline::runner
