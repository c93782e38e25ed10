#include "coordinator/metrics/metrics.h"

#include <map>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/clock.h"

namespace faultline::coordinator {
namespace {

constexpr Metric kCommit = {"faultline_commit_seconds", "Time to write and sync one batch"};
constexpr Metric kWait = {"faultline_task_wait_seconds", "Time from queueing to a lease"};
constexpr Metric kAttempts = {"faultline_attempts_total", "Attempts that ended, by ending"};
constexpr Metric kExpiries = {"faultline_lease_expiries_total", "Leases that expired"};
constexpr Metric kSandbox = {"faultline_sandbox_seconds_total", "Metered sandbox time"};
constexpr Metric kRuns = {"faultline_runs_total", "Runs that ended, by outcome"};
constexpr Metric kJobs = {"faultline_jobs_total", "Jobs that ended, by verdict or else state"};

constexpr Metric kBacklog = {"faultline_backlog_tasks", "Waiting tasks, by the pool they ask for"};
constexpr Metric kOpenJobs = {"faultline_open_jobs", "Jobs that have not ended"};
constexpr Metric kRunners = {"faultline_runners", "Connected runners that take work"};
constexpr Metric kSlots = {"faultline_slots", "Slots of runners that take work"};
constexpr Metric kBusySlots = {"faultline_busy_slots", "Slots that are running a task"};
constexpr Metric kDiskFull = {"faultline_disk_full",
                              "1 while new work is refused for lack of space"};

// Returns the label for an enum value, such as "did_not_run" for OUTCOME_DID_NOT_RUN.
std::string Label(const std::string& enum_value) {
  return absl::AsciiStrToLower(absl::StrReplaceAll(
      enum_value,
      {{"ATTEMPT_ENDING_", ""}, {"JOB_STATE_", ""}, {"OUTCOME_", ""}, {"VERDICT_", ""}}));
}

// Finding a series by its labels is slow, so equal observations of a loop step are counted first.
template <typename Value>
std::map<Value, int> CountEqual(const std::vector<Value>& values) {
  std::map<Value, int> counts;
  for (const Value& value : values) ++counts[value];
  return counts;
}

void ObserveWaits(const std::vector<Observations::Wait>& waits, MetricSet& events) {
  std::map<std::string, std::vector<absl::Duration>> by_pool;
  for (const auto& [pool, length] : waits) by_pool[pool].push_back(length);
  for (const auto& [pool, lengths] : by_pool) events.Time(kWait, {{"pool", pool}}, lengths);
}

void ObserveAttempts(const std::vector<v1::UsageEntry>& attempts, MetricSet& events) {
  std::map<v1::AttemptEnding, int> endings;
  std::map<std::tuple<std::string, bool, bool>, absl::Duration> times;
  for (const v1::UsageEntry& attempt : attempts) {
    ++endings[attempt.ending()];
    times[{attempt.pool(), attempt.hosted(), attempt.billed()}] +=
        FromProto(attempt.sandbox_time());
  }
  for (const auto& [ending, count] : endings) {
    events.Count(kAttempts, {{"ending", Label(v1::AttemptEnding_Name(ending))}}, count);
    if (ending == v1::ATTEMPT_ENDING_EXPIRED) events.Count(kExpiries, {}, count);
  }
  for (const auto& [series, time] : times) {
    const auto& [pool, hosted, billed] = series;
    events.Count(kSandbox,
                 {{"pool", pool},
                  {"hosted", fmt::format("{}", hosted)},
                  {"billed", fmt::format("{}", billed)}},
                 absl::ToDoubleSeconds(time));
  }
}

}  // namespace

Metrics::Metrics() {
  // The counter starts at zero, so that an alert on its increase sees the first expiry.
  events_.Count(kExpiries, {}, 0);
}

void Metrics::Observe(const Observations& observations, absl::Duration commit_time) {
  if (commit_time > absl::ZeroDuration()) events_.Time(kCommit, {}, commit_time);
  ObserveWaits(observations.waits, events_);
  ObserveAttempts(observations.attempts, events_);
  for (const auto& [outcome, count] : CountEqual(observations.outcomes)) {
    events_.Count(kRuns, {{"outcome", Label(v1::Outcome_Name(outcome))}}, count);
  }
  for (const auto& [result, count] : CountEqual(observations.job_results)) {
    events_.Count(kJobs, {{"result", Label(result)}}, count);
  }
}

std::string Metrics::Render(const FleetStats& stats) const {
  MetricSet gauges;
  gauges.Set(kOpenJobs, {}, static_cast<double>(stats.open_jobs));
  gauges.Set(kDiskFull, {}, stats.disk_is_full ? 1 : 0);
  // Set each backlog to zero first, so that its series exists even when no task is waiting.
  gauges.Set(kBacklog, {{"pool", ""}}, 0);
  for (const auto& [name, pool] : stats.load.pools) {
    const MetricLabels labels = {{"pool", name.first}, {"hosted", fmt::format("{}", name.second)}};
    gauges.Set(kRunners, labels, pool.runners);
    gauges.Set(kSlots, labels, pool.slots);
    gauges.Set(kBusySlots, labels, pool.busy_slots);
    gauges.Set(kBacklog, {{"pool", name.first}}, 0);
  }
  for (const auto& [pool, tasks] : stats.load.backlog) {
    gauges.Set(kBacklog, {{"pool", pool}}, static_cast<double>(tasks));
  }
  return gauges.Render() + events_.Render();
}

}  // namespace faultline::coordinator
