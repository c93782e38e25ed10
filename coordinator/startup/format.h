#pragma once

#include <cstdint>

#include "coordinator/store/store.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {

inline constexpr uint32_t kFormatVersion = 2;

// FailedPrecondition for a store from a later release.
absl::Status CheckFormat(const store::v1::Meta& meta);

// Gives a new store its format version, `fresh_epoch` and the default tenant. Checks an old one,
// and touches no record of one that it refuses. One of an earlier version gets today's at once, so
// that no earlier release opens it half migrated; coordinator/migrations then brings its records up
// to date.
absl::StatusOr<store::v1::Meta> EnsureFormat(Store& store, uint64_t fresh_epoch);

}  // namespace faultline::coordinator
