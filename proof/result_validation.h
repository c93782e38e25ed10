// The check that a runner's result passes before any plan or record sees it.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/task.pb.h"

namespace faultline::proof {

// Bad input, naming the field, if the result is not an answer that a runner could give to this
// task. It says nothing of whether the answer is true. Takes time in proportion to the result.
absl::Status ValidateResult(const v1::Task& task, const v1::TaskResult& result);

// Returns InvalidArgument unless the change has one bearing for each of `tests` tests, or else has
// conflicts and no bearings. Conflicts are valid only if a head was `merged`.
absl::Status CheckBearings(const v1::Change& change, bool merged, int tests);

}  // namespace faultline::proof
