// Runs one task several times, and summarizes the results.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proof/case_ids.h"
#include "proof/plan.h"

namespace faultline::proof {

// Finished runs of the same task. Never empty. Case ids that vary between them are normalized, that
// is, replaced by a common pattern, such as "test_fee[<*>]" for "test_fee[3f2a]".
class Repeats {
 public:
  explicit Repeats(std::vector<const v1::RunResult*> runs);

  const std::vector<const v1::RunResult*>& runs() const { return runs_; }
  const v1::RunResult& first() const { return *runs_.front(); }

  // Returns another run with its ids normalized in the same way as these runs.
  v1::RunResult Normalize(const v1::RunResult& run) const { return varying_.Normalize(run); }

  int Count(v1::Outcome outcome) const;
  bool AllPassed() const;

  // Returns true if every run failed, and all in the same cases.
  bool AllFailedAlike() const;

  // Returns the first run with OUTCOME_DID_NOT_RUN, or null.
  const v1::RunResult* NotRun() const;

  // Returns text to follow "the test", such as "passed 3 of 3 times" or "failed 2 and passed 1 of 3
  // times".
  std::string Summary() const;

 private:
  std::vector<const v1::RunResult*> runs_;
  VaryingIds varying_;
  // Owns the runs that `runs_` points to, if any id varies.
  std::vector<std::shared_ptr<const v1::RunResult>> normalized_;
};

// Requests the runs "<name>/1" to "<name>/<times>" at once. Returns nullopt until all have results.
std::optional<Repeats> Repeat(Planner& planner, std::string_view name, int times, RunTaskRef task);

// Returns the control runs, which are the runs of `task` to compare with `red`, a run on
// deliberately broken code. `green` is a passing run of `task`, and is usually the only control.
// But a case's id may have a random part, so that `green` and `red` give the same case different
// ids. If that seems possible, `task` is run again under the name "<step>/2" to find which ids
// vary, and both passing runs are returned. Returns nullopt until that run has a result.
std::optional<Repeats> ControlFor(Planner& planner, std::string_view step, RunTaskRef task,
                                  const v1::RunResult& green, const v1::RunResult& red);

bool FailInTheSameCases(const v1::RunResult& one, const v1::RunResult& other);

// Returns the cases that failed in `red` and were not seen to pass in `green`, sorted. The failures
// of `red` count as evidence only if this list is empty.
std::vector<std::string> CasesNotSeenToPass(const v1::RunResult& red, const v1::RunResult& green);

// Compares `green`, a run that passed on deliberately broken code, with `control`, a run on the
// unbroken code. Returns a sentence, with a leading space, that lists the cases which passed only
// in `control`, as when a test skips itself on broken code. Empty if there are none.
std::string LeftOutCaveat(const v1::RunResult& green, const v1::RunResult& control);

}  // namespace faultline::proof
