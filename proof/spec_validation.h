// Validates a job's spec when it is submitted.
#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "common/limits.h"
#include "faultline/v1/job_spec.pb.h"

namespace faultline::proof {

// The size limit for JobSpec.tests, which a client may fill with regression tests from an exported
// file. Those tests do not count towards kMaxSpecBytes, the limit for the rest of the spec.
inline constexpr std::size_t kMaxOwnTestsBytes = 8 * kMebibyte;

inline constexpr std::size_t kMaxIdBytes = 128;

// Returns InvalidArgument if any field is unsafe to store or to send to a runner. The caller must
// still check the runner pool's name, and that the repository's address holds no credentials and is
// not too long. Other bad input is refused later, by the code that plans the job's tasks.
absl::Status ValidateSpec(const v1::JobSpec& spec);

// Validates the labels of a job or of a runner.
absl::Status ValidateLabels(const google::protobuf::RepeatedPtrField<std::string>& labels);

}  // namespace faultline::proof
