#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>

#include "proof/bisection/bug_signature.h"
#include "proof/bisection/test_files.h"
#include "proof/case_ids.h"
#include "proof/plan.h"

namespace faultline::proof::bisection {

// Runs the test on commits, reads the results, and counts the runs that it has asked for.
class Prober {
 public:
  static constexpr int kRunsToConfirm = 2;

  // Asks at once for the two runs that define the bug: before the fix, and on it.
  Prober(Planner& planner, const v1::Fix& fix);
  Prober(const Prober&) = delete;
  Prober& operator=(const Prober&) = delete;

  // Nothing while waiting.
  std::optional<ProbeResult> Probe(const std::string& commit);

  // Runs a probe again, and raises a doubt unless it reads the same. False while waiting.
  [[nodiscard]] bool Confirm(const std::string& commit, const ProbeResult& result);

  // Why the runs so far allow no conclusion, if so.
  const std::optional<std::string>& inconsistency() const { return inconsistency_; }

  int max_runs() const { return max_runs_; }
  int runs_left() const { return max_runs_ - static_cast<int>(counted_.size()); }

  // Slots for which no unfinished run has been asked.
  int idle_slots() const { return planner_.slots() - static_cast<int>(unfinished_.size()); }

 private:
  std::optional<ProbeResult> ProbeIsolated(const std::string& commit, const ProbeResult& whole);
  std::optional<bool> HasTheSameSymptom(const v1::Failure& failure);
  const v1::RunResult* Run(const std::string& commit, bool isolated, int number);
  const v1::RunResult* RequestRun(const std::string& step, RunTaskRef task);
  const v1::RunResult* Normalize(const v1::RunResult* run);

  Planner& planner_;
  const v1::Fix& fix_;
  TestFiles files_;
  // The bug shows in test files that the fix did not change.
  bool carries_more_ = false;
  int max_runs_;
  std::set<std::string> counted_;
  std::set<std::string> unfinished_;
  VaryingIds varying_;
  std::list<v1::RunResult> normalized_;
  std::optional<BugSignature> bug_;
  std::optional<std::string> inconsistency_;
};

}  // namespace faultline::proof::bisection
