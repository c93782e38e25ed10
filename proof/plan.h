// A plan is a pure function from a job's spec and its results so far to what comes next.
//
// It keeps no state. After every result it is replayed from its first line: it asks for the steps
// that it needs, stops where an answer is missing, and concludes once none is. Steps that it asks
// for are queued, and unfinished ones that it no longer asks for are dropped.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/job.pb.h"
#include "faultline/v1/task.pb.h"

namespace faultline::proof {

// Accepted results, by step.
using Results = std::map<std::string, const v1::TaskResult*, std::less<>>;

struct Step {
  // Unique within the job, readable, and always the name of the same task.
  std::string name;
  // Set while the step has no result.
  std::optional<v1::Task> task;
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

// One replay of a plan. What it returns lives as long as it and the results do.
class Planner {
 public:
  Planner(const v1::JobSpec& spec, const Results& results, int slots)
      : spec_(spec), results_(results), slots_(slots) {}

  const v1::JobSpec& spec() const { return spec_; }

  // How many of this job's tasks could run at once. It may change between replays, so it may decide
  // how far a plan runs ahead but never what it concludes.
  int slots() const { return slots_; }

  // The answer, or null while there is none. If the question was refused or could not be answered,
  // the job ends with that error, whatever the plan returns.
  const v1::InspectResult* Inspect(std::string step, v1::InspectTask task);

  // The result, or null while there is none. Anything but a well-formed result from a runner comes
  // back as OUTCOME_DID_NOT_RUN.
  const v1::RunResult* Run(std::string step, v1::RunTask task);

  // Like Inspect, for a model's draft of a test.
  const v1::Draft* Draft(std::string step, v1::DraftTask task);

  // Whether the step has a result. Its task is then never read, so a costly one may be left empty.
  bool Answered(std::string_view step) const { return results_.contains(step); }

  // The results whose steps begin with `prefix`, by the rest of their names. For a nested plan.
  Results ResultsUnder(std::string_view prefix) const;

  // Where the plan puts its warnings and findings, as far as it has come.
  v1::Job& findings() { return findings_; }

  // In the order of asking.
  std::vector<Step>& steps() { return steps_; }

  // Set by the first question that has an error for an answer.
  const Decision& failure() const { return failure_; }

 private:
  const v1::TaskResult* Ask(std::string step, v1::Task task);
  void Fail(const v1::TaskResult& result, std::string_view what);

  const v1::JobSpec& spec_;
  const Results& results_;
  int slots_;
  v1::Job findings_;
  std::vector<Step> steps_;
  std::set<std::string> asked_;
  std::map<const v1::TaskResult*, v1::RunResult> stand_ins_;
  Decision failure_;
};

// How a run task's result reads: the runner's own if that is well-formed, and else did not run.
v1::RunResult AsRunResult(const v1::TaskResult& result);
v1::Outcome OutcomeOf(const v1::TaskResult& result);

struct Replay {
  Decision decision;
  std::vector<Step> steps;
  v1::Job findings;
};

// Replays the plan for the spec's kind of job.
Replay ReplayPlan(const v1::JobSpec& spec, const Results& results, int slots);

}  // namespace faultline::proof
