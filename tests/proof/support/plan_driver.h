// Plays a plan to its end against scripted answers, as the coordinator would against runners.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "proof/plan.h"
#include "tests/support/testing.h"

namespace faultline::testing {

using Answers = std::map<std::string, v1::TaskResult>;
using Responder = std::function<v1::TaskResult(const std::string& step, const v1::Task& task)>;

struct PlanRun {
  v1::JobState state;
  v1::Verdict verdict;
  std::string reason;
  v1::Job findings;
  // Every task that was answered, by step.
  std::map<std::string, v1::Task> tasks;
  // The steps that were answered together, round by round.
  std::vector<std::vector<std::string>> rounds;
};

// A plan that waits without asking for anything, or never ends, ends the test.
PlanRun RunPlanToEnd(const v1::JobSpec& spec, const Responder& world, int slots = 1);

// Answers by step. A step that is not listed ends the test; "before/*" stands for any "before/N".
Responder AnswersByStep(Answers answers);

// The reason must contain `naming`.
void ExpectVerdict(const PlanRun& plan_run, v1::Verdict verdict, const std::string& naming);

v1::TaskResult Passed(const std::vector<std::string>& cases = {"test"});
v1::TaskResult Failed(const std::vector<std::string>& cases = {"test"},
                      v1::FailureKind kind = v1::FAILURE_KIND_ASSERTION);
// The case "test" failed on an exception, whose symptom has these further fields in text format.
v1::TaskResult Raised(const std::string& symptom);
v1::TaskResult DidNotRun(v1::Cause cause);

// Every attempt at the task was lost.
v1::TaskResult Lost();

// An InspectResult in text format.
v1::TaskResult Answer(const std::string& text);

// The commit "fix" on "before", which changes pricing.py and tests/test_pricing.py. `more` has
// further fields in text format.
v1::TaskResult FixAnswer(const std::string& more = "");

// The run with a complete observation, whose lists are in text format.
v1::TaskResult Observed(v1::TaskResult run, const std::string& lists);

}  // namespace faultline::testing
