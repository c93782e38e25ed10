// Migrates the records of an older store format to the current one.
#pragma once

#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Call this after EnsureFormat and before anything else uses the store. Does nothing if the store
// is up to date. After a crash, the next call repeats every step.
absl::Status Migrate(Store& store);

}  // namespace faultline::coordinator
