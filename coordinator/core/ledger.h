#pragma once

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// Books the task's last attempt, which has just ended, in the same batch. The time is what the
// runner claims, but never more than the lease lasted.
void BookUsage(Batch& batch, const JobRecords& job, TaskRecord& task, absl::Duration claimed);

}  // namespace faultline::coordinator
