#pragma once

#include <cstdint>

#include "coordinator/store/store.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {

inline constexpr uint32_t kFormatVersion = 1;

// Stamps a new store with the format version and `fresh_epoch`, and checks an existing one. A store
// from a later release is FailedPrecondition, and no record of it is touched.
absl::StatusOr<store::v1::Meta> EnsureFormat(Store& store, uint64_t fresh_epoch);

}  // namespace faultline::coordinator
