#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

PlanRun RunPlanToEnd(const v1::JobSpec& spec, const Responder& responder, int slots) {
  constexpr std::size_t kMaxRounds = 2000;
  PlanRun plan_run;
  std::map<std::string, v1::TaskResult> answers;
  proof::Results results;
  proof::Progress progress;
  while (plan_run.rounds.size() < kMaxRounds) {
    proof::Replay replay = proof::ReplayPlan(spec, results, slots, {}, progress);
    if (replay.decision) {
      plan_run.state = replay.decision->state;
      plan_run.verdict = replay.decision->verdict;
      plan_run.reason = replay.decision->reason;
      plan_run.findings = std::move(replay.findings);
      return plan_run;
    }
    std::vector<std::string>& round = plan_run.rounds.emplace_back();
    for (const auto& [step, task] : replay.steps) {
      if (!task) continue;
      round.push_back(step);
      plan_run.tasks[step] = *task;
      results[step] = &(answers[step] = responder(step, *task));
    }
    if (round.empty()) throw std::runtime_error("the plan waits for nothing");
  }
  throw std::runtime_error("the plan does not end");
}

Responder AnswersByStep(Answers answers) {
  return [answers = std::move(answers)](const std::string& step, const v1::Task& /*task*/) {
    for (const std::string& key : {step, step.substr(0, step.rfind('/')) + "/*"}) {
      if (answers.contains(key)) return answers.at(key);
    }
    throw std::runtime_error("the script has no answer for " + step);
  };
}

void ExpectVerdict(const PlanRun& plan_run, v1::Verdict verdict, const std::string& expected_text) {
  EXPECT_EQ(plan_run.verdict, verdict);
  EXPECT_THAT(plan_run.reason, HasSubstr(expected_text));
}

v1::TaskResult Passed(const std::vector<std::string>& cases) {
  auto result = Parse<v1::TaskResult>("run { outcome: OUTCOME_PASSED evidence: EVIDENCE_REPORT }");
  result.mutable_run()->mutable_passed_cases()->Assign(cases.begin(), cases.end());
  return result;
}

v1::TaskResult Failed(const std::vector<std::string>& cases, v1::FailureKind kind) {
  auto result = Parse<v1::TaskResult>("run { outcome: OUTCOME_FAILED evidence: EVIDENCE_REPORT }");
  for (const std::string& id : cases) {
    v1::Failure& failure = *result.mutable_run()->add_failures();
    failure.set_case_id(id);
    failure.set_kind(kind);
    failure.mutable_symptom()->set_type(kind == v1::FAILURE_KIND_ASSERTION ? "AssertionError"
                                                                           : "ValueError");
    failure.mutable_symptom()->set_message("8 is not 0");
  }
  return result;
}

v1::TaskResult Raised(const std::string& symptom) {
  v1::TaskResult result = Failed({"test"}, v1::FAILURE_KIND_EXCEPTION);
  result.mutable_run()->mutable_failures(0)->mutable_symptom()->MergeFrom(
      Parse<v1::Symptom>(symptom));
  return result;
}

v1::TaskResult DidNotRun(v1::Cause cause) {
  auto result = Parse<v1::TaskResult>(
      "run { outcome: OUTCOME_DID_NOT_RUN obstacle { message: 'the particulars' } }");
  result.mutable_run()->set_cause(cause);
  return result;
}

v1::TaskResult Lost() {
  return Parse<v1::TaskResult>("fault: 'the runner fell silent'");
}

v1::TaskResult Answer(const std::string& text) {
  return Parse<v1::TaskResult>("inspect {" + text + "}");
}

v1::TaskResult FixAnswer(const std::string& more) {
  return Answer(R"(fix {
    commit { id: "fix" parents: "before" }
    before { id: "before" }
    test_files: "tests/test_pricing.py"
    source_files: "pricing.py"
    added_names: "FREE_FROM"
  )" + more + "}");
}

v1::TaskResult Observed(v1::TaskResult run, const std::string& lists) {
  *run.mutable_run()->mutable_observation() = Parse<v1::Observation>("complete: true " + lists);
  return run;
}

}  // namespace faultline::testing
