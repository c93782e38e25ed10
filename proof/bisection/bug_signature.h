#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof::bisection {

// What one run says about the bug.
struct ProbeResult {
  v1::Probe::State state;
  const v1::RunResult* run;
  // The failure that makes the commit bad or absent. Null if the run had none.
  const v1::Failure* failure = nullptr;
  // Of a bad commit: it fails as the one before the fix does.
  bool same_symptom = false;
  // The run was of the cut-down module.
  bool isolated = false;

  // The infrastructure lost the run.
  bool lost() const { return run->cause() == v1::CAUSE_INFRASTRUCTURE; }

  // The symptom, or why the test did not run.
  std::string Note() const;
};

// The bug as the test shows it: the cases that fail before the fix and pass on it. Whatever else
// the command selects has no say in the search.
class BugSignature {
 public:
  enum class Similarity { kSame, kSameType, kDifferent };

  // The arguments must outlive this.
  BugSignature(const v1::RunResult& before, const v1::RunResult& fix);

  // Why there is nothing to search for, if so.
  std::optional<std::string> WhyNoBug() const;

  // How those cases fail before the fix.
  const std::vector<const v1::Failure*>& failures() const { return failures_; }

  // Leaves `same_symptom` and `isolated` to the caller.
  ProbeResult Read(const v1::RunResult& run) const;

  // How near a bad commit's failure comes to that before the fix.
  Similarity Compare(const v1::Failure& failure) const;

 private:
  const v1::Failure* FindKnownFailure(const v1::Failure& failure) const;
  v1::Probe::State ReadFailure(const v1::Failure& failure) const;
  bool LacksWhatTheTestNeeds(const v1::RunResult& run) const;

  const v1::RunResult& before_;
  const v1::RunResult& fix_;
  std::vector<const v1::Failure*> failures_;
};

// Whether the run stopped while loading or compiling the tests.
bool FailedToLoad(const v1::RunResult& run);

}  // namespace faultline::proof::bisection
