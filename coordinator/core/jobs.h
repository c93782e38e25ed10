// The life of a job: its creation, its plan's steps, and its end.
#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/tasks.h"

namespace faultline::coordinator {

// An error from these means that the store could not be read. Callers' mistakes go in the reply.
absl::Status Handle(CreateJob event, Batch& batch, Tasks& tasks);
absl::Status Handle(CancelJob event, Batch& batch, Tasks& tasks);

// Replays an open job's plan, and makes its tasks what the plan asks for, or ends it.
absl::Status Advance(const JobRecords& job, int slots, Batch& batch, Tasks& tasks);

}  // namespace faultline::coordinator
