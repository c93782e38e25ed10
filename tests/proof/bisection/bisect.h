// Shorthand for the bisection's tests.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "tests/proof/support/history.h"

namespace faultline::testing {

inline std::string Times(std::size_t count, char letter) {
  std::string letters(count, letter);
  return letters;
}

inline PlanRun Bisect(const Responder& world, const std::string& fields = "", int slots = 1) {
  return RunPlanToEnd(BisectionSpec(fields), world, slots);
}

// The history, but for the runs of the given steps or commits.
inline Responder Except(History history, std::map<std::string, v1::TaskResult> answers) {
  return [history = std::move(history), answers = std::move(answers)](const std::string& step,
                                                                      const v1::Task& task) {
    for (const std::string& key : {step, task.run().tree().commit()}) {
      if (answers.contains(key)) return answers.at(key);
    }
    return history(step, task);
  };
}

// The commit that was found, or else the whole reason, which tells what went wrong.
inline std::string Culprit(const PlanRun& plan_run) {
  return plan_run.verdict == v1::VERDICT_FOUND ? plan_run.findings.epicenter().commit()
                                               : plan_run.reason;
}

}  // namespace faultline::testing
