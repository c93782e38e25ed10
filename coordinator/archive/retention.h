// Removing what is no longer needed. It touches only what the loop never changes again, so it works
// beside the loop. Proofs, the ledger and the audit log are never removed, but with their tenant.
#pragma once

#include <stop_token>
#include <string>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Counted from a job's end.
struct Retention {
  absl::Duration logs = absl::Hours(30 * 24);
  absl::Duration jobs = absl::Hours(90 * 24);
};

// Removes old logs and jobs, uploads that no job names, and what deleted tenants have left.
// `uploads` must be held, shared, by whoever stores an upload. A stop request ends it early.
absl::Status Sweep(Store& store, absl::Mutex& uploads, const Retention& retention, absl::Time now,
                   const std::stop_token& stop);

// Erases all of a tenant but its name. It must have been marked as deleted.
absl::Status EraseTenant(Store& store, const std::string& tenant);

}  // namespace faultline::coordinator
