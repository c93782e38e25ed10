#include "runner/daemon/program/metrics.h"

#include "runner/task/errors.h"

namespace faultline::runner {
namespace {

constexpr Metric kTasks = {"faultline_runner_tasks_total", "Tasks that ended here, by result"};
constexpr Metric kSandbox = {"faultline_runner_sandbox_seconds_total", "Time spent in sandboxes"};
constexpr Metric kSlots = {"faultline_runner_slots", "Tasks that the runner can run at once"};
constexpr Metric kBusySlots = {"faultline_runner_busy_slots", "Tasks that are running"};
constexpr Metric kReady = {"faultline_runner_ready", "1 while connected and healthy"};

// Returns the `result` label of a task: "declined" if it was handed back for another runner,
// "refused" for bad input, "fault" for an infrastructure error, and "answered" for a finished task
// that runs no test.
const char* ResultName(const absl::StatusOr<v1::TaskResult>& result, const TaskContext& context) {
  if (context.stop.stop_requested()) return "stopped";
  if (DeclineScopeOf(result.status())) return "declined";
  if (!result.ok()) return absl::IsInvalidArgument(result.status()) ? "refused" : "fault";
  if (!result->has_run()) return "answered";
  if (result->run().outcome() == v1::OUTCOME_PASSED) return "passed";
  return result->run().outcome() == v1::OUTCOME_FAILED ? "failed" : "did_not_run";
}

}  // namespace

Worker Metrics::Measure(Worker worker) {
  return [this, worker = std::move(worker)](const TaskContext& context, const v1::Task& task) {
    TaskContext metered = context;
    metered.meter = [&](absl::Duration time) {
      set_.Count(kSandbox, {}, absl::ToDoubleSeconds(time));
      context.meter(time);
    };
    ++busy_;
    absl::StatusOr<v1::TaskResult> result = worker(metered, task);
    --busy_;
    set_.Count(kTasks, {{"result", ResultName(result, context)}});
    return result;
  };
}

std::string Metrics::Render(uint32_t slots, bool ready) {
  set_.Set(kSlots, {}, slots);
  set_.Set(kBusySlots, {}, busy_);
  set_.Set(kReady, {}, ready ? 1 : 0);
  return set_.Render();
}

}  // namespace faultline::runner
