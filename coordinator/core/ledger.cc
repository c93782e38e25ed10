#include "coordinator/core/ledger.h"

#include <algorithm>

#include "proof/wording.h"

namespace faultline::coordinator {

void BookUsage(Batch& batch, const JobRecords& job, TaskRecord& task, absl::Duration claimed) {
  Attempt& attempt = *task.mutable_attempts()->rbegin();
  const absl::Duration held = FromProto(attempt.end_time()) - FromProto(attempt.start_time());
  *attempt.mutable_sandbox_time() =
      ToProto(std::max(std::min(claimed, held), absl::ZeroDuration()));

  store::v1::UsageRecord row;
  row.set_job_id(job.job().id());
  row.set_task(task.number());
  row.set_attempt(task.attempts_size());
  row.set_repository(job.job().spec().repository().url());
  row.set_job_kind(proof::KindName(job.job().spec()));
  row.set_runner_id(attempt.runner_id());
  *row.mutable_time() = attempt.end_time();
  *row.mutable_sandbox_time() = attempt.sandbox_time();
  row.set_ending(attempt.ending());
  batch.Put(keys::Usage(job.id, row.task(), row.attempt()), row.SerializeAsString());
}

}  // namespace faultline::coordinator
