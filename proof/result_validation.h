// Validates a runner's result before the coordinator stores it or plans with it.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/task.pb.h"

namespace faultline::proof {

// Returns InvalidArgument if the result is not one that a runner could give for this task. Cannot
// tell whether the result is true. Takes time linear in the size of the result.
absl::Status ValidateResult(const v1::Task& task, const v1::TaskResult& result);

// Checks a runner's description of a proposed change. It must have either one impact (how the
// change affects a test) for each of the `tests` stored tests, or merge conflicts and no impacts.
// Conflicts are valid only if `merged` is true, which means that the runner was asked to merge a
// head commit into the base. Returns InvalidArgument otherwise.
absl::Status CheckImpacts(const v1::Change& change, bool merged, int tests);

}  // namespace faultline::proof
