// Runs a plan to its end against scripted answers, as the coordinator would against runners.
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

// Fails the test if the plan waits without requesting anything, or never ends.
PlanRun RunPlanToEnd(const v1::JobSpec& spec, const Responder& responder, int slots = 1);

// Looks up each answer by its step, and fails the test if there is none. "before/*" matches any
// "before/N".
Responder AnswersByStep(Answers answers);

// Expects the verdict, and a reason that contains the text.
void ExpectVerdict(const PlanRun& plan_run, v1::Verdict verdict, const std::string& expected_text);

v1::TaskResult Passed(const std::vector<std::string>& cases = {"test"});
v1::TaskResult Failed(const std::vector<std::string>& cases = {"test"},
                      v1::FailureKind kind = v1::FAILURE_KIND_ASSERTION);
// Returns a run in which the case "test" raised an exception. `symptom` has further fields in text
// format.
v1::TaskResult Raised(const std::string& symptom);
v1::TaskResult DidNotRun(v1::Cause cause);

// Returns the result of a task whose attempts were all lost.
v1::TaskResult Lost();

// Parses an InspectResult in text format.
v1::TaskResult Answer(const std::string& text);

// Returns a Fix: the commit "fix" after "before", which changes pricing.py and
// tests/test_pricing.py. `more` has further fields in text format.
v1::TaskResult FixAnswer(const std::string& more = "");

// Returns the run with a complete observation, whose lists are in text format.
v1::TaskResult Observed(v1::TaskResult run, const std::string& lists);

}  // namespace faultline::testing
