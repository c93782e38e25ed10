#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/time/time.h"

namespace faultline::coordinator {

// The timeouts and limits of `Core`, the coordinator's state machine.
struct CoreOptions {
  absl::Duration lease_duration = absl::Seconds(30);
  // A task is retried until this many of its attempts have had an infrastructure error or lost
  // their lease. It then ends with an infrastructure error.
  uint32_t max_attempts = 3;
  // The time that an attempt gets in addition to its task's timeouts, for fetching and set-up.
  absl::Duration attempt_slack = absl::Hours(1);
  // A job is aborted after this long with no task running. Weekly (scheduled, low-priority) jobs
  // get a week instead.
  absl::Duration queue_timeout = absl::Hours(6);
  // The limit on each tenant's open jobs. Weekly jobs are refused at half of it.
  uint32_t max_open_jobs = 10'000;
  // How many of a tenant's weekly tasks run at once.
  uint32_t max_weekly_tasks = 8;
  // The sizes below are estimates of a job's RAM use, from LoadedJob::Bytes.

  // A job that grows past this is aborted.
  std::size_t max_job_bytes = std::size_t{96} << 20;

  // A tenant cannot start a job while its open jobs take more than this. Above 1.5 times this, any
  // of its jobs that grows is aborted.
  std::size_t max_open_bytes = std::size_t{256} << 20;

  // For a job that is larger than this, the next tasks are computed outside the event loop.
  std::size_t max_inline_replay_bytes = std::size_t{64} << 10;

  // The capacity of the JobCache.
  std::size_t cached_job_bytes = std::size_t{128} << 20;
};

}  // namespace faultline::coordinator
