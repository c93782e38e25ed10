#pragma once

#include <memory>

#include "absl/synchronization/mutex.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// The same store, for a writer that knows nothing of Sweep: a commit that stores an upload holds
// `uploads`, shared. Both arguments must outlive it.
std::unique_ptr<Store> GuardUploads(Store& store, absl::Mutex& uploads);

}  // namespace faultline::coordinator
