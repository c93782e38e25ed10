// Builds the results of runs that did not end with an ordinary pass or failure.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runner/outcome/run_facts.h"

namespace faultline::runner {

// An obstacle (a reason why a test did not run), with the context of the process that reported it.
struct LocatedObstacle {
  Obstacle obstacle;
  // The source tree as that process saw it, for resolving the obstacle's paths.
  const TreeView* tree;
  // True if a test had begun in that process.
  bool began = false;
};

// Returns an obstacle if the process was killed, timed out, hit a resource limit or did not start.
// A shell's exit code of 128 plus a signal counts as that signal. `process` names the process in
// the message.
std::optional<Obstacle> ObstacleForTermination(const Termination& termination,
                                               std::string_view process);

// Returns a DID_NOT_RUN result whose reason is the obstacle.
v1::RunResult NotRunResult(const RunFacts& facts, const Obstacle& obstacle);

// Returns a FAILED result with one failure: of the whole command if `case_id` is empty, or of the
// case that a crash or timeout ended.
v1::RunResult SingleFailureResult(v1::FailureKind kind, v1::Symptom symptom,
                                  std::string case_id = "");

// Picks the obstacle that is most likely the root cause, and returns a DID_NOT_RUN result for it.
// Returns FAILED instead if that obstacle is a crash or a timeout during a test, and
// `facts.fails_by` says that this is how the bug shows. `obstacles` must not be empty.
v1::RunResult JudgeByObstacles(const RunFacts& facts,
                               const std::vector<LocatedObstacle>& obstacles);

// If the test could not be built or loaded because a name that it uses is missing, and `fails_by`
// says that this is the bug (FAILS_BY_MISSING_NAME), changes the result to FAILED.
void CountDeclaredMissingName(v1::FailsBy fails_by, v1::RunResult& result);

// Returns the problem's symptom (how it failed). If the problem has no location in the tree, the
// excerpt is the command's last lines of output.
v1::Symptom DescribeInRun(const RunFacts& facts, const Problem& problem, const TreeView& tree);

}  // namespace faultline::runner
