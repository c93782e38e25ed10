// Runs a bisection's test on single commits. To probe a commit is to run the test on it and
// classify the result.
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

// Requests runs of the test on commits, classifies the results, and counts the runs against the
// job's limit.
class Prober {
 public:
  static constexpr int kRunsToConfirm = 2;

  // Requests a run before the fix and a run on it. The cases that fail in the first and pass in the
  // second are what counts as the bug on other commits.
  Prober(Planner& planner, const v1::Fix& fix);
  Prober(const Prober&) = delete;
  Prober& operator=(const Prober&) = delete;

  // Runs the test on the commit. Returns nullopt while a run that it needs has no result yet.
  std::optional<ProbeResult> Probe(const std::string& commit);

  // Repeats a probe, and sets inconsistency() if a repeat differs from `result`. Returns false
  // until the repeats have results.
  [[nodiscard]] bool Confirm(const std::string& commit, const ProbeResult& result);

  // Returns why the runs so far allow no conclusion, or nullopt if they are consistent.
  const std::optional<std::string>& inconsistency() const { return inconsistency_; }

  int max_runs() const { return max_runs_; }
  int runs_left() const { return max_runs_ - static_cast<int>(counted_.size()); }

  // Returns how many more of this job's runs could start at once.
  int idle_slots() const { return planner_.slots() - static_cast<int>(unfinished_.size()); }

 private:
  // Probes again with the other tests cut out of the test's file. `whole_file` is the probe in
  // which the complete file failed to load.
  std::optional<ProbeResult> ProbeIsolated(const std::string& commit,
                                           const ProbeResult& whole_file);
  // Returns whether the test failed in the same way as before the fix, or nullopt while waiting.
  std::optional<bool> HasTheSameSymptom(const v1::Failure& failure);
  // Requests run `number` on the commit, and returns null until it has a result. If `isolated` is
  // true, the other tests are cut out of the test's file.
  const v1::RunResult* Run(const std::string& commit, bool isolated, int number);
  const v1::RunResult* RequestRun(const std::string& step, RunTaskRef task);
  // Replaces each case id that varies from run to run by a pattern, such as "test_fee[<*>]" for
  // "test_fee[3f2a]", so that runs can be compared.
  const v1::RunResult* Normalize(const v1::RunResult* run);

  Planner& planner_;
  const v1::Fix& fix_;
  TestFiles files_;
  // Each run copies the fix's test files onto the probed commit. This is true if runs also copy
  // files that the fix did not change, because the cases that show the bug are in them.
  bool copies_extra_test_files_ = false;
  int max_runs_;
  // The names of the runs that count against `max_runs_`.
  std::set<std::string> counted_;
  std::set<std::string> unfinished_;
  VaryingIds varying_;
  std::list<v1::RunResult> normalized_;
  std::optional<BugSignature> bug_;
  std::optional<std::string> inconsistency_;
};

}  // namespace faultline::proof::bisection
