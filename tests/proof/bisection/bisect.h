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

inline PlanRun Bisect(const Responder& responder, const std::string& fields = "", int slots = 1) {
  return RunPlanToEnd(BisectionSpec(fields), responder, slots);
}

// Answers as the history does, except for runs of the given steps or commits.
inline Responder Except(History history, std::map<std::string, v1::TaskResult> answers) {
  return [history = std::move(history), answers = std::move(answers)](const std::string& step,
                                                                      const v1::Task& task) {
    for (const std::string& key : {step, task.run().tree().commit()}) {
      if (answers.contains(key)) return answers.at(key);
    }
    return history(step, task);
  };
}

// Returns the commit that was found. If there is none, returns the reason, so that a failing test
// shows it.
inline std::string Culprit(const PlanRun& plan_run) {
  return plan_run.verdict == v1::VERDICT_FOUND ? plan_run.findings.epicenter().commit()
                                               : plan_run.reason;
}

}  // namespace faultline::testing
