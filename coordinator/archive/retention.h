// Removing what is no longer needed. The search runs beside the loop, and so does the removal of
// what the loop never changes again. Proofs, waived checks, the ledger and the audit log are never
// removed, but with their tenant.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "coordinator/core/effects.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

struct Retention {
  // From a job's end.
  absl::Duration logs = absl::Hours(30 * 24);
  // From a job's end. The feed's events are kept as long, and a commit's checks as long as its
  // jobs.
  absl::Duration jobs = absl::Hours(90 * 24);
};

// Runs an event in the loop, and waits until its writes are on disk.
using RunInLoop = std::function<absl::Status(const Event&)>;

// Removes old logs, jobs, events and checks, uploads that no job names, tokens that have ended, and
// what deleted tenants have left. An error with one tenant stops no other, and the first is
// returned. A stop request ends it early.
absl::Status Sweep(Store& store, const RunInLoop& in_loop, const Retention& retention,
                   absl::Time now, const std::stop_token& stop);

// Erases all of a tenant but its name. It must have been marked as deleted.
absl::Status EraseTenant(Store& store, const std::string& tenant);

}  // namespace faultline::coordinator
