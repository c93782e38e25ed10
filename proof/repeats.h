// Running one tree several times, and reading the runs as one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proof/case_ids.h"
#include "proof/plan.h"

namespace faultline::proof {

// Finished runs of the same task. Never empty. Ids that vary between them are normalized.
class Repeats {
 public:
  explicit Repeats(std::vector<const v1::RunResult*> runs);

  const std::vector<const v1::RunResult*>& runs() const { return runs_; }
  const v1::RunResult& first() const { return *runs_.front(); }

  // Another run, with its ids normalized as those of these runs are.
  v1::RunResult Normalize(const v1::RunResult& run) const { return varying_.Normalize(run); }

  int Count(v1::Outcome outcome) const;
  bool AllPassed() const;

  // Every run failed, and in the same cases.
  bool AllFailedAlike() const;

  // The first run that did not run, or null.
  const v1::RunResult* NotRun() const;

  // What happened, to follow "the test": "passed 3 of 3 times", "failed 2 and passed 1 of 3 times".
  std::string Summary() const;

 private:
  std::vector<const v1::RunResult*> runs_;
  VaryingIds varying_;
  // What `runs_` points to if any id varies.
  std::vector<std::shared_ptr<const v1::RunResult>> normalized_;
};

// Asks for the steps "<name>/1" to "<name>/<times>" at once. Nothing until all have results.
std::optional<Repeats> Repeat(Planner& planner, std::string_view name, int times, RunTaskRef task);

// The control run `green`, to compare with `red`. If their ids differ in a way that may be random,
// the task is run again as "<step>/2" to find that out. Nothing while waiting.
std::optional<Repeats> ControlFor(Planner& planner, std::string_view step, RunTaskRef task,
                                  const v1::RunResult& green, const v1::RunResult& red);

bool FailInTheSameCases(const v1::RunResult& one, const v1::RunResult& other);

// The cases that failed in `red` and were not seen to pass in `green`, sorted. A red run is
// evidence only beside a green one for which there are none.
std::vector<std::string> CasesNotSeenToPass(const v1::RunResult& red, const v1::RunResult& green);

// A sentence, with a space before it, on the cases that passed in `control` and that `green` left
// out, as when a test skips itself on broken code. Empty if there are none.
std::string LeftOutCaveat(const v1::RunResult& green, const v1::RunResult& control);

}  // namespace faultline::proof
