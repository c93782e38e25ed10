#include "proof/plan.h"

#include <fmt/core.h>

#include <utility>

#include "proof/plans.h"

namespace faultline::proof {
namespace {

bool IsWellFormed(const v1::TaskResult& result) {
  if (!result.has_run()) return false;
  switch (result.run().outcome()) {
    case v1::OUTCOME_PASSED:
      return result.run().failures().empty();
    case v1::OUTCOME_FAILED:
      return !result.run().failures().empty();
    case v1::OUTCOME_DID_NOT_RUN:
      return true;
    default:
      return false;
  }
}

std::string FaultOf(const v1::TaskResult& result) {
  return result.has_fault() ? result.fault() : "the runner's answer does not fit its task";
}

}  // namespace

Conclusion Conclusion::Of(v1::Verdict verdict, std::string reason) {
  return {v1::JOB_STATE_CONCLUDED, verdict, std::move(reason)};
}

Conclusion Conclusion::Inconclusive(std::string reason) {
  return Of(v1::VERDICT_INCONCLUSIVE, std::move(reason));
}

Conclusion Conclusion::Refusal(std::string reason) {
  return {v1::JOB_STATE_REFUSED, v1::VERDICT_UNSPECIFIED, std::move(reason)};
}

const v1::TaskResult* Planner::Ask(std::string step, v1::Task task) {
  const auto found = results_.find(step);
  const v1::TaskResult* result = found == results_.end() ? nullptr : found->second;
  if (asked_.insert(step).second) {
    Step& added = steps_.emplace_back(Step{.name = std::move(step)});
    if (result == nullptr) {
      *task.mutable_repository() = spec_.repository();
      added.task = std::move(task);
    }
  }
  return result;
}

const v1::InspectResult* Planner::Inspect(std::string step, v1::InspectTask task) {
  const int question = task.question_case();
  v1::Task wrapped;
  *wrapped.mutable_inspect() = std::move(task);
  const v1::TaskResult* result = Ask(std::move(step), std::move(wrapped));
  if (result == nullptr) return nullptr;
  if (result->inspect().answer_case() == question) return &result->inspect();
  Fail(*result, "The repository could not be read");
  return nullptr;
}

const v1::Draft* Planner::Draft(std::string step, v1::DraftTask task) {
  v1::Task wrapped;
  *wrapped.mutable_draft() = std::move(task);
  const v1::TaskResult* result = Ask(std::move(step), std::move(wrapped));
  if (result == nullptr) return nullptr;
  if (result->has_draft()) return &result->draft();
  Fail(*result, "No draft could be had");
  return nullptr;
}

Results Planner::ResultsUnder(std::string_view prefix) const {
  Results nested;
  for (auto next = results_.lower_bound(prefix);
       next != results_.end() && next->first.starts_with(prefix); ++next) {
    nested.emplace(next->first.substr(prefix.size()), next->second);
  }
  return nested;
}

void Planner::Fail(const v1::TaskResult& result, std::string_view what) {
  if (failure_) return;
  failure_ = result.has_refusal() ? Conclusion::Refusal(result.refusal())
                                  : Conclusion{v1::JOB_STATE_ABORTED, v1::VERDICT_UNSPECIFIED,
                                               fmt::format("{}: {}", what, FaultOf(result))};
}

const v1::RunResult* Planner::Run(std::string step, v1::RunTask task) {
  v1::Task wrapped;
  *wrapped.mutable_run() = std::move(task);
  const v1::TaskResult* result = Ask(std::move(step), std::move(wrapped));
  if (result == nullptr) return nullptr;
  if (IsWellFormed(*result)) return &result->run();
  return &stand_ins_.try_emplace(result, AsRunResult(*result)).first->second;
}

v1::RunResult AsRunResult(const v1::TaskResult& result) {
  if (IsWellFormed(result)) return result.run();
  v1::RunResult run;
  run.set_outcome(v1::OUTCOME_DID_NOT_RUN);
  run.set_cause(result.has_refusal() ? v1::CAUSE_BAD_TREE : v1::CAUSE_INFRASTRUCTURE);
  run.mutable_obstacle()->set_message(result.has_refusal() ? result.refusal() : FaultOf(result));
  return run;
}

v1::Outcome OutcomeOf(const v1::TaskResult& result) {
  return IsWellFormed(result) ? result.run().outcome() : v1::OUTCOME_DID_NOT_RUN;
}

Replay ReplayPlan(const v1::JobSpec& spec, const Results& results, int slots) {
  Planner planner(spec, results, slots);
  Decision decision = Plan(planner);
  if (planner.failure()) decision = planner.failure();
  return {std::move(decision), std::move(planner.steps()), std::move(planner.findings())};
}

}  // namespace faultline::proof
