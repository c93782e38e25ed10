// Creates the first user and the embedded runner, which nobody could create through the API.
#pragma once

#include "common/files.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// If `file` does not exist, creates the operator `admin` and writes a one-year token to the file.
// A locked-out operator can therefore delete the file and restart the coordinator.
absl::Status EnsureAdminToken(Store& store, const fs::path& file);

// Registers the embedded runner. Each `faultline` command that runs without a server connects as
// one process of that runner.
absl::Status EnsureEmbeddedRunner(Store& store);

}  // namespace faultline::coordinator
