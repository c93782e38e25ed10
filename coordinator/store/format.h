#pragma once

#include <cstdint>

#include "coordinator/store/store.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {

inline constexpr uint32_t kFormatVersion = 1;

// FailedPrecondition for a store from a later release.
absl::Status CheckFormat(const store::v1::Meta& meta);

// Gives a new store its format version, `fresh_epoch` and the default tenant. Checks an old one,
// and touches no record of one that it refuses.
absl::StatusOr<store::v1::Meta> EnsureFormat(Store& store, uint64_t fresh_epoch);

}  // namespace faultline::coordinator
