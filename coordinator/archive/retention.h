// Garbage collection of the store. The scans run on the calling thread, and the deletions run in
// the event loop. Some records are kept until their tenant is erased: jobs that proved a test,
// failed pre-merge checks that a person waived (overrode), the usage ledger and the audit log.
#pragma once

#include <stop_token>
#include <string>

#include "absl/time/time.h"
#include "coordinator/loop/loop.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// How long records are kept after their job has ended.
struct Retention {
  absl::Duration logs = absl::Hours(30 * 24);
  // Also applies to the events of the activity feed. The results of a commit's pre-merge checks are
  // kept as long as the jobs that ran those checks.
  absl::Duration jobs = absl::Hours(90 * 24);
};

// Deletes old logs, jobs, activity events and checks, unreferenced uploads, expired and revoked
// tokens, and the leftovers of deleted tenants. Continues past an error with one tenant, and
// returns the first error. Returns early if `stop` is requested.
absl::Status Sweep(const Store& store, const RunInLoop& in_loop, const Retention& retention,
                   absl::Time now, const std::stop_token& stop);

// Deletes all of a tenant's records except its tombstone. The tenant must be marked as deleted.
absl::Status EraseTenant(const Store& store, const RunInLoop& in_loop, const std::string& tenant);

}  // namespace faultline::coordinator
