// How many records of each kind one tenant may have.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

struct RecordLimit {
  // Their keys begin with `kind/tenant/`.
  const char* kind;
  uint64_t max;
  // For the refusal.
  const char* remedy;
};

inline constexpr RecordLimit kUserLimit = {"user", 10'000, "remove one first"};
inline constexpr RecordLimit kTokenLimit = {"token", 50'000,
                                            "those that have ended are removed in time"};
// So that no other role can keep admins from making theirs.
inline constexpr RecordLimit kTokenLimitBelowAdmin = {"token", 40'000, "an admin can make more"};
inline constexpr RecordLimit kRunnerLimit = {
    "runner", 20'000, "the operator can have absent ones forgotten sooner, with --keep-runners"};
inline constexpr RecordLimit kRepositoryLimit = {"repository", 10'000,
                                                 "ask the operator for another tenant"};
inline constexpr RecordLimit kIncidentLimit = {"incident", 50'000,
                                               "ask the operator for another tenant"};
inline constexpr RecordLimit kTestLimit = {"test", 100'000, "ask the operator for another tenant"};

// Call it before adding a record. FailedPrecondition if the tenant has no room for one. The records
// are counted only the first time, and when the limit may have been reached.
absl::Status ReserveRecord(Batch& batch, const std::string& tenant, const RecordLimit& limit);

}  // namespace faultline::coordinator
