#include "coordinator/metrics/metrics.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/clock.h"

namespace faultline::coordinator {
namespace {

constexpr Metric kCommit = {"faultline_commit_seconds", "Time to write and sync one batch"};
constexpr Metric kWait = {"faultline_task_wait_seconds", "Time from queueing to a lease"};
constexpr Metric kAttempts = {"faultline_attempts_total", "Attempts that ended, by how"};
constexpr Metric kExpiries = {"faultline_lease_expiries_total", "Leases that ran out"};
constexpr Metric kSandbox = {"faultline_sandbox_seconds_total", "Sandbox time that was booked"};
constexpr Metric kRuns = {"faultline_runs_total", "Runs that ended, by outcome"};
constexpr Metric kJobs = {"faultline_jobs_total", "Jobs that ended, by verdict or else state"};

constexpr Metric kBacklog = {"faultline_backlog_tasks", "Waiting tasks, by the pool they ask for"};
constexpr Metric kOpenJobs = {"faultline_open_jobs", "Jobs that have not ended"};
constexpr Metric kRunners = {"faultline_runners", "Connected runners that take work"};
constexpr Metric kSlots = {"faultline_slots", "Their slots"};
constexpr Metric kBusySlots = {"faultline_busy_slots", "Their slots that hold a task"};
constexpr Metric kDiskFull = {"faultline_disk_full",
                              "1 while new work is refused for lack of space"};

// "did_not_run" for OUTCOME_DID_NOT_RUN.
std::string Label(const std::string& enum_value) {
  return absl::AsciiStrToLower(absl::StrReplaceAll(
      enum_value,
      {{"ATTEMPT_ENDING_", ""}, {"JOB_STATE_", ""}, {"OUTCOME_", ""}, {"VERDICT_", ""}}));
}

}  // namespace

Metrics::Metrics() {
  // So that an alert on its rise sees the first one.
  events_.Count(kExpiries, {}, 0);
}

void Metrics::Observe(const Observations& observations, absl::Duration commit_time) {
  if (commit_time > absl::ZeroDuration()) events_.Time(kCommit, {}, commit_time);
  for (const auto& [pool, length] : observations.waits)
    events_.Time(kWait, {{"pool", pool}}, length);
  for (const v1::UsageEntry& attempt : observations.attempts) {
    events_.Count(kAttempts, {{"ending", Label(v1::AttemptEnding_Name(attempt.ending()))}});
    if (attempt.ending() == v1::ATTEMPT_ENDING_EXPIRED) events_.Count(kExpiries, {});
    events_.Count(kSandbox,
                  {{"pool", attempt.pool()},
                   {"hosted", fmt::format("{}", attempt.hosted())},
                   {"billed", fmt::format("{}", attempt.billed())}},
                  absl::ToDoubleSeconds(FromProto(attempt.sandbox_time())));
  }
  for (const v1::Outcome outcome : observations.outcomes) {
    events_.Count(kRuns, {{"outcome", Label(v1::Outcome_Name(outcome))}});
  }
  for (const std::string& result : observations.job_results) {
    events_.Count(kJobs, {{"result", Label(result)}});
  }
}

std::string Metrics::Render(const Census& census) const {
  MetricSet present;
  present.Set(kOpenJobs, {}, static_cast<double>(census.open_jobs));
  present.Set(kDiskFull, {}, census.disk_is_full ? 1 : 0);
  present.Set(kBacklog, {{"pool", ""}}, 0);
  for (const auto& [name, pool] : census.pools) {
    const MetricLabels labels = {{"pool", name.first}, {"hosted", fmt::format("{}", name.second)}};
    present.Set(kRunners, labels, pool.runners);
    present.Set(kSlots, labels, pool.slots);
    present.Set(kBusySlots, labels, pool.busy_slots);
    present.Set(kBacklog, {{"pool", name.first}}, 0);
  }
  for (const auto& [pool, tasks] : census.backlog) {
    present.Set(kBacklog, {{"pool", pool}}, static_cast<double>(tasks));
  }
  return present.Render() + events_.Render();
}

}  // namespace faultline::coordinator
