// Runs remembered tests (the stored, proven regression tests, together called "the memory") on a
// proposed change or on its base branch.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proof/case_ids.h"
#include "proof/plan.h"

namespace faultline::proof {

// The plan step name of the first run on a change. That run also shows whether the change affects
// the test.
inline constexpr std::string_view kFirstRunOnChange = "change/1";

// Requests the runs of one remembered test. Like all planning state, it is rebuilt after each
// result. Uses the base's version of the test if the base has one, and otherwise the version that
// was proven. Never uses the change's version.
class MemoryTestRun {
 public:
  enum class Side { kBase, kChange };

  // Runs the spec's test at `index`. The planner and the change must outlive this object.
  MemoryTestRun(Planner& planner, const v1::Change& change, int index)
      : MemoryTestRun(planner, change, index, planner.spec().tests(index)) {}
  // Runs `test` instead of the spec's test at `index`. `test` must also outlive this object.
  MemoryTestRun(Planner& planner, const v1::Change& change, int index,
                const v1::RememberedTest& test);

  // Requests the first run, as the step "test-<id>/<name>". Its result decides which version of the
  // test later runs use. Returns null while waiting.
  const v1::RunResult* RunFirst(Side side, std::string_view name);

  const v1::RunResult* Run(Side side, std::string_view name);

  // Returns the task that Run would request, with the version of the test that RunFirst chose.
  v1::RunTask TaskFor(Side side) const;

  // Returns true if the run passed, and reported a pass for every case that failed before the fix.
  bool Passes(const v1::RunResult& run) const;

  // Returns a failure that has the same case and kind as a failure before the fix, or null.
  const v1::Failure* MatchingFailure(const v1::RunResult& run) const;

  // Explains why a run neither passed nor failed. The text is to follow the words "The test".
  std::string WhyNoResult(const v1::RunResult& run) const;

  // Returns a sentence, with a leading space, if test files came from the memory. Otherwise returns
  // an empty string.
  std::string SourceNote() const;

  const v1::RememberedTest& test() const { return test_; }
  const v1::Change::TestImpact& impact() const { return impact_; }

 private:
  bool LacksACase(const v1::RunResult& run) const;
  std::vector<std::string> UnseenCases(const v1::RunResult& run) const;
  // Returns the text with the test's remembered paths replaced by their paths in the base.
  std::string Renamed(const std::string& text) const;

  v1::TestCommand Command() const;
  void AddFromMemory(v1::TreeSpec& tree) const;

  Planner& planner_;
  const v1::Change& change_;
  const v1::RememberedTest& test_;
  const v1::Change::TestImpact& impact_;
  VaryingIds varying_;
  // Holds the runs that Run has returned, if any of the proven cases has a varying id.
  std::list<v1::RunResult> normalized_;
  // True if all test files come from the memory, and not only the files that the base lacks.
  bool as_proven_ = false;
};

// Returns the test's command, with the job's variables and timeout, and a default `fails_by`.
v1::TestCommand CommandOf(const v1::RememberedTest& test, const v1::JobSpec& spec,
                          const v1::Change& change);

// Adds a verdict to Job.parts for each test that the change may affect, with the decision of
// `judge`. Returns false while any test is waiting.
bool JudgeRelevantTests(Planner& planner, const v1::Change& change,
                        Decision (*judge)(MemoryTestRun&));

}  // namespace faultline::proof
