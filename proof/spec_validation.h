// Validates a job's spec when it is submitted.
#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "common/limits.h"
#include "faultline/v1/job_spec.pb.h"

namespace faultline::proof {

// The limit for JobSpec.tests, which a client fills from a file of exported tests. They do not
// count towards kMaxSpecBytes.
inline constexpr std::size_t kMaxOwnTestsBytes = 8 * kMebibyte;

inline constexpr std::size_t kMaxIdBytes = 128;

// Returns InvalidArgument if any field is unsafe to store or to send to a runner. The caller checks
// the repository's address for credentials and length, and the pool's name. The job's plan refuses
// other bad input.
absl::Status ValidateSpec(const v1::JobSpec& spec);

// Validates the labels of a job or of a runner.
absl::Status ValidateLabels(const google::protobuf::RepeatedPtrField<std::string>& labels);

}  // namespace faultline::proof
