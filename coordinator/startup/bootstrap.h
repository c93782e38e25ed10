// Creates the first user and the embedded runner, which nobody could create through the API.
#pragma once

#include "common/files.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// If `file` does not exist, creates the user `admin` with the operator role, and writes a one-year
// token to the file. A locked-out operator can therefore delete the file and restart the
// coordinator.
absl::Status EnsureAdminToken(Store& store, const fs::path& file);

// Registers the embedded runner, which runs inside a `faultline` command that has no server. All
// such commands share this one registration, each as a separate process of the runner.
absl::Status EnsureEmbeddedRunner(Store& store);

}  // namespace faultline::coordinator
