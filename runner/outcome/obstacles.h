// Results for runs that something kept from passing or failing in the ordinary way.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// An obstacle, and where it was met.
struct LocatedObstacle {
  Obstacle obstacle;
  // Its paths are as seen from here.
  const TreeView* tree;
  // Some test had begun there.
  bool began = false;
};

// What stopped a process, unless it exited of its own accord. An exit code by which a shell passes
// a signal on counts as that signal. `process` is the subject of a sentence.
std::optional<Obstacle> ObstacleForEnding(const Termination& termination, std::string_view process);

v1::RunResult NotRunResult(const RunFacts& facts, const Obstacle& obstacle);

// A failure of the command as a whole, or of the one case that a crash or a timeout ended.
v1::RunResult SingleFailureResult(v1::FailureKind kind, v1::Symptom symptom,
                                  std::string case_id = "");

// The run did not run, unless the most telling obstacle is what `facts.fails_by` declares to be the
// bug. There must be at least one.
v1::RunResult JudgeByObstacles(const RunFacts& facts,
                               const std::vector<LocatedObstacle>& obstacles);

// Under FAILS_BY_MISSING_NAME, turns a run that could not load for want of a name into a failure.
void CountDeclaredMissingName(v1::FailsBy fails_by, v1::RunResult& result);

// The problem's symptom. Where it has no place in the tree, the command's last lines are shown.
v1::Symptom DescribeInRun(const RunFacts& facts, const Problem& problem, const TreeView& tree);

}  // namespace faultline::runner
