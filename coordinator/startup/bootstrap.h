// The first callers, who cannot be made through the API. Call these before the loop starts.
#pragma once

#include "common/files.h"
#include "coordinator/accounts/authentication.h"

namespace faultline::coordinator {

// Unless `file` exists, makes the operator `admin` and writes a token for a year to it. So removing
// the file and restarting lets a locked-out operator back in.
absl::Status EnsureAdminToken(Store& store, const fs::path& file);

// Registers the one runner that all embedded commands are sessions of.
absl::Status EnsureEmbeddedRunner(Store& store);

// Whoever can reach an embedded coordinator's socket: an operator, and that runner.
Caller EmbeddedCaller();

}  // namespace faultline::coordinator
