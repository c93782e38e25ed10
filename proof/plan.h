// A plan is a pure function from a job's spec and its results so far to what comes next.
//
// It keeps no state. After every result it is replayed from its first line: it asks for the steps
// that it needs, stops where an answer is missing, and concludes once none is. Steps that it asks
// for are queued, and unfinished ones that it no longer asks for are dropped.
//
// A plan with many independent parts lists them through Planner::ForEachPart. A result then replays
// its own part alone, so its cost does not grow with the job.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "faultline/v1/job.pb.h"
#include "faultline/v1/task.pb.h"

namespace faultline::proof {

// Accepted results, by step.
using Results = std::map<std::string, const v1::TaskResult*, std::less<>>;

// The numbers of a job's unfinished tasks, by step.
using QueuedSteps = std::map<std::string, uint32_t, std::less<>>;

// How many of a job's parts are under way at once.
inline constexpr std::size_t kMaxOpenParts = 128;

// A replay builds no more tasks once it has built this much. The next result's replay goes on.
inline constexpr std::size_t kMaxTaskBytesPerReplay = std::size_t{1} << 20;

struct Step {
  // Unique within the job, readable, and always the name of the same task.
  std::string name;
  // Set if the step is to be queued now.
  std::optional<v1::Task> task;
};

// How far a plan's parts have come. It only saves work: an empty one leads to the same steps.
struct Progress {
  int started_parts = 0;
  // The steps that each unfinished part waits for.
  std::map<int, std::vector<std::string>> open_parts;
  bool parts_finished = false;
};

// A run task, or a function that builds one. The function is called only if the step is to be
// queued. It refers to its argument, so it is for parameters alone.
class RunTaskRef {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  RunTaskRef(const v1::RunTask& task) : task_(&task) {}
  template <std::invocable Build>
  RunTaskRef(const Build& build) : build_(build) {}
  // NOLINTEND(google-explicit-constructor)

  v1::RunTask Get() const { return build_ ? (*build_)() : *task_; }

 private:
  const v1::RunTask* task_ = nullptr;
  std::optional<absl::FunctionRef<v1::RunTask()>> build_;
};

// How a job ends.
struct Conclusion {
  static Conclusion Of(v1::Verdict verdict, std::string reason);
  static Conclusion Inconclusive(std::string reason);
  // The job's input is at fault.
  static Conclusion Refusal(std::string reason);

  v1::JobState state;
  v1::Verdict verdict;
  std::string reason;
};

// What a plan returns: its conclusion, or kWaiting.
using Decision = std::optional<Conclusion>;
inline constexpr std::nullopt_t kWaiting = std::nullopt;

class Planner;
using PlanFunction = Decision (*)(Planner& planner);

// One replay of a plan. What it returns lives as long as it and the results do.
class Planner {
 public:
  // With `queued`, it builds the tasks of steps that are neither there nor answered. With
  // `progress`, ForEachPart leaves out the parts that have not changed. Both may be null.
  Planner(const v1::JobSpec& spec, const Results& results, int slots, const QueuedSteps* queued,
          Progress* progress)
      : spec_(spec), results_(results), slots_(slots), queued_(queued), progress_(progress) {}

  // For a plan inside the parent's. Its steps become the parent's, with `prefix` before their
  // names.
  Planner(const v1::JobSpec& spec, Planner& parent, std::string prefix)
      : spec_(spec),
        results_(parent.results_),
        slots_(parent.slots_),
        parent_(&parent),
        prefix_(std::move(prefix)) {}

  // Runs the plan and returns its decision. If an inspect or draft task ended in an error, returns
  // the first such error instead.
  Decision Decide(PlanFunction plan);

  const v1::JobSpec& spec() const { return spec_; }

  // How many of this job's tasks could run at once. It may change between replays, so it may decide
  // how far a plan runs ahead but never what it concludes.
  int slots() const { return slots_; }

  // The answer, or null while there is none. If the question was refused or could not be answered,
  // the job ends with that error, whatever the plan returns.
  const v1::InspectResult* Inspect(std::string step, v1::InspectTask task);

  // The result, or null while there is none. Anything but a well-formed result from a runner comes
  // back as OUTCOME_DID_NOT_RUN.
  const v1::RunResult* Run(std::string step, RunTaskRef task);

  // Like Inspect, for a model's draft of a test.
  const v1::Draft* Draft(std::string step, v1::DraftTask task);

  // Whether the step's task would be queued now. If not, a costly one may be left empty.
  bool NeedsTask(std::string_view step) const;

  // Calls `judge` with the index of each part. It returns whether its part is finished, which must
  // not depend on the other parts' being judged. Returns true once all are, and every part has then
  // been judged in this replay, in order. A plan may call this once.
  bool ForEachPart(int count, absl::FunctionRef<bool(int)> judge);

  // The results whose steps begin with `prefix`, by the rest of their names.
  Results ResultsUnder(std::string_view prefix) const;

  // Where the plan puts its warnings and findings, as far as it has come.
  v1::Job& findings() { return findings_; }

  // In the order of asking.
  std::vector<Step>& steps() { return steps_; }

  // The steps that have no result. A name may repeat.
  std::vector<std::string>& awaited() { return awaited_; }

 private:
  const v1::TaskResult* RequestStep(std::string step, absl::FunctionRef<v1::Task()> build);
  void ReplayPart(int index, absl::FunctionRef<bool(int)> judge);
  void Fail(const v1::TaskResult& result, std::string_view what);

  const v1::JobSpec& spec_;
  const Results& results_;
  int slots_;
  const QueuedSteps* queued_ = nullptr;
  Progress* progress_ = nullptr;
  Planner* parent_ = nullptr;
  std::string prefix_;
  v1::Job findings_;
  std::vector<Step> steps_;
  std::vector<std::string> awaited_;
  std::size_t built_bytes_ = 0;
  std::set<std::string> requested_;
  std::map<const v1::TaskResult*, v1::RunResult> substitute_results_;
  Decision failure_;
};

// How a run task's result reads: the runner's own if that is well-formed, and else did not run.
v1::RunResult AsRunResult(const v1::TaskResult& result);
v1::Outcome OutcomeOf(const v1::TaskResult& result);

struct Replay {
  Decision decision;
  std::vector<Step> steps;
  // The steps that have no result. A name may repeat.
  std::vector<std::string> awaited;
  v1::Job findings;
};

// Runs the plan once and moves its output out of the planner. If the plan throws std::logic_error,
// the decision is JOB_STATE_ABORTED.
Replay RunPlan(Planner& planner, PlanFunction plan);

// Replays the plan for the spec's kind of job, to learn what to queue. `progress` is as the job's
// last replay left it, or empty. The steps and findings are complete only if there is a decision.
Replay ReplayPlan(const v1::JobSpec& spec, const Results& results, int slots,
                  const QueuedSteps& queued, Progress& progress);

// Replays every part, for the steps and findings so far. It builds no task.
Replay ReplayFindings(const v1::JobSpec& spec, const Results& results);

}  // namespace faultline::proof
