#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "common/limits.h"
#include "faultline/v1/job_spec.pb.h"

namespace faultline::proof {

// The memory tests that a guard brings do not count towards kMaxSpecBytes.
inline constexpr std::size_t kMaxOwnTestsBytes = 8 * kMebibyte;

inline constexpr std::size_t kMaxIdBytes = 128;

// Checks all that a job would store, or pass to a runner. Its plan judges the rest.
absl::Status ValidateSpec(const v1::JobSpec& spec);

// Of a job or a runner.
absl::Status ValidateLabels(const google::protobuf::RepeatedPtrField<std::string>& labels);

}  // namespace faultline::proof
