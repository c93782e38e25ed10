#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/time/time.h"

namespace faultline::coordinator {

struct CoreOptions {
  absl::Duration lease_duration = absl::Seconds(30);
  // How many faults and expiries a task may suffer before it ends as an infrastructure fault.
  uint32_t max_attempts = 3;
  // What an attempt may take beyond the timeouts that its task states, for fetching and the like.
  absl::Duration attempt_slack = absl::Hours(1);
  // How long a job may go with no task running. Weekly work may wait for a week.
  absl::Duration queue_timeout = absl::Hours(6);
  // For each tenant. Weekly jobs are refused at half of it.
  uint32_t max_open_jobs = 10'000;
  // How many of a tenant's weekly tasks run at once.
  uint32_t max_weekly_tasks = 8;
  // The sizes below are of jobs in memory, as LoadedJob::Bytes counts.

  // A job that grows past this is aborted.
  std::size_t max_job_bytes = std::size_t{96} << 20;

  // A tenant whose open jobs take more gets no new one. Past 1.5 times as much, one that grows is
  // aborted.
  std::size_t max_open_bytes = std::size_t{256} << 20;

  // The plan of a larger job is replayed outside the loop.
  std::size_t max_inline_replay_bytes = std::size_t{64} << 10;

  // How much of the open jobs is kept at hand. See JobCache.
  std::size_t cached_job_bytes = std::size_t{128} << 20;
};

}  // namespace faultline::coordinator
