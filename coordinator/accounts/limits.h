// Limits on the number of records of each kind that a tenant may have.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// The limit on one kind of record.
struct RecordLimit {
  // The first part of the records' keys, which begin with `kind/tenant/`.
  const char* kind;
  uint64_t max;
  // Advice to include in the error message.
  const char* remedy;
};

inline constexpr RecordLimit kUserLimit = {"user", 10'000, "remove one first"};
inline constexpr RecordLimit kTokenLimit = {"token", 50'000,
                                            "those that have ended are removed in time"};
// A lower limit for viewers and members, so that admins can still create tokens after the other
// roles have reached their limit.
inline constexpr RecordLimit kTokenLimitBelowAdmin = {"token", 40'000, "an admin can make more"};
inline constexpr RecordLimit kRunnerLimit = {
    "runner", 20'000, "the operator can have absent ones forgotten sooner, with --keep-runners"};
inline constexpr RecordLimit kRepositoryLimit = {"repository", 10'000,
                                                 "ask the operator for another tenant"};
inline constexpr RecordLimit kIncidentLimit = {"incident", 50'000,
                                               "ask the operator for another tenant"};
inline constexpr RecordLimit kTestLimit = {"test", 100'000, "ask the operator for another tenant"};

// Counts one new record against the tenant's limit. Call it in the batch that adds the record.
// Returns FailedPrecondition if the tenant is at the limit. Scans the records only on first use and
// when the limit may have been reached.
absl::Status ReserveRecord(Batch& batch, const std::string& tenant, const RecordLimit& limit);

}  // namespace faultline::coordinator
