// Brings the records of an earlier format up to today's.
#pragma once

#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Call it after EnsureFormat, and before anything else uses the store. It does nothing to a store
// that is up to date. After a crash the next call runs every step again.
absl::Status Migrate(Store& store);

}  // namespace faultline::coordinator
