// Fetches remote repositories into mirrors.
#pragma once

#include <string>

#include "runner/git/address.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// What to fetch, and into which mirror.
struct FetchRequest {
  // The mirror's folder: a bare repository, or an empty folder.
  fs::path mirror;
  std::string url;
  // The one commit to fetch. If it is empty, every reference and the server's HEAD are fetched.
  std::string commit;
};

// Updates the mirror to the server's state at the time of the call or later. Callers that wait for
// the same mirror, in any process, share one fetch. Returns InvalidArgument if the server denies
// access, is not trusted, or redirects to an address that the runner may not read.
absl::Status Fetch(const FetchRequest& request, const SourceContext& context);

// Returns the tenant's login if the address is on the same HTTPS host as the task's repository, and
// otherwise an empty login.
absl::StatusOr<Login> LoginFor(const git::Address& address, const SourceContext& context);

// Returns the CA bundle for HTTPS, or an empty string to use the system's.
std::string CaFileOf(const SourceOptions& options);

inline constexpr int kMaxRedirects = 3;

}  // namespace faultline::runner
