// Running a remembered test on today's code.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proof/case_ids.h"
#include "proof/plan.h"

namespace faultline::proof {

// The run that shows whether a change reaches a test is also the first that judges the change.
inline constexpr std::string_view kFirstRunOnChange = "change/1";

// One remembered test, for one replay. The test is the base's version of it where the base has one,
// and else the version that was proven. It is never the change's.
class MemoryTestRun {
 public:
  enum class Side { kBase, kChange };

  // For the spec's test of this index. The planner and the change must outlive it.
  MemoryTestRun(Planner& planner, const v1::Change& change, int index)
      : MemoryTestRun(planner, change, index, planner.spec().tests(index)) {}
  // With `test` in that test's place. It must outlive this too.
  MemoryTestRun(Planner& planner, const v1::Change& change, int index,
                const v1::RememberedTest& test);

  // The first run, as the step "test-<id>/<name>". It settles which version of the test runs from
  // then on. Null while waiting.
  const v1::RunResult* RunFirst(Side side, std::string_view name);

  const v1::RunResult* Run(Side side, std::string_view name);

  // What Run asks for, with the version of the test that RunFirst has settled on.
  v1::RunTask TaskFor(Side side) const;

  // The run passed, and showed every case pass that failed before the fix.
  bool Passes(const v1::RunResult& run) const;

  // One of those cases failed with the same type of failure as then. Null if none did.
  const v1::Failure* MatchingFailure(const v1::RunResult& run) const;

  // Why a run neither passes nor failed, as sentences that follow "The test".
  std::string WhyNoResult(const v1::RunResult& run) const;

  // A sentence, with a space before it, if files came from memory. Else empty.
  std::string SourceNote() const;

  const v1::RememberedTest& test() const { return test_; }
  const v1::Change::Bearing& bearing() const { return bearing_; }

 private:
  bool LacksACase(const v1::RunResult& run) const;
  std::vector<std::string> UnseenCases(const v1::RunResult& run) const;
  // The text with the base's names for the test's files.
  std::string Renamed(const std::string& text) const;

  v1::TestCommand Command() const;
  void AddFromMemory(v1::TreeSpec& tree) const;

  Planner& planner_;
  const v1::Change& change_;
  const v1::RememberedTest& test_;
  const v1::Change::Bearing& bearing_;
  VaryingIds varying_;
  // Holds the runs that Run has returned, if any of the proven cases has a varying id.
  std::list<v1::RunResult> normalized_;
  // All its files come from memory, and not only the missing ones.
  bool as_proven_ = false;
};

// The test's command, with what the job and the base's settings add to it.
v1::TestCommand CommandOf(const v1::RememberedTest& test, const v1::JobSpec& spec,
                          const v1::Change& change);

// Adds a part to the findings for each test that the change may reach, with what `judge` decides
// of it. False while any is waiting.
bool JudgeRelevantTests(Planner& planner, const v1::Change& change,
                        Decision (*judge)(MemoryTestRun&));

}  // namespace faultline::proof
