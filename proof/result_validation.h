// The check that a runner's result passes before any plan or record sees it.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/task.pb.h"

namespace faultline::proof {

// Bad input, naming the field, if the result is not an answer that a runner could give to this
// task. It says nothing of whether the answer is true. Takes time in proportion to the result.
absl::Status ValidateResult(const v1::Task& task, const v1::TaskResult& result);

}  // namespace faultline::proof
