#include "runner/outcome/exit_code.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "runner/outcome/obstacles.h"
#include "runner/outcome/printed_errors.h"
#include "runner/outcome/process_tree.h"
#include "runner/outcome/silent_missing_name.h"

namespace faultline::runner {
namespace {

// `git bisect run` and shells use 125 to 127 for "cannot test", "cannot execute" and "not found".
bool IsCannotTestExitCode(int exit_code) {
  return exit_code >= 125 && exit_code <= 127;
}

Obstacle CannotTestObstacle(std::string_view process, int exit_code) {
  return CouldNotTest(exit_code == 125 ? v1::CAUSE_SKIPPED : v1::CAUSE_TOOL_MISSING, process,
                      exit_code);
}

std::string WithLastErrorLine(std::string message, std::string_view output) {
  const std::string complaint = LastErrorLine(output);
  return complaint.empty() ? message : message.append(": ").append(Trim(complaint));
}

// Returns an obstacle (a reason why a test did not run) if the command, or a child whose failure it
// propagated, was killed or stopped.
std::optional<Obstacle> FindInterruption(const RunFacts& facts, const Trace& trace) {
  if (std::optional<Obstacle> stop = ObstacleForTermination(facts.termination, "the command"))
    return stop;
  for (const TracedProgram* program : FailureChain(trace)) {
    if (program->end == TracedProgram::End::kSignalled) {
      return KilledBy(program->code, program->path.filename().string());
    }
  }
  return std::nullopt;
}

bool WasBuilding(const Trace& trace) {
  return std::ranges::any_of(trace.programs, [](const TracedProgram& program) {
    return WasInterrupted(program) && IsBuildStep(program);
  });
}

v1::RunResult PassedResult() {
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_PASSED);
  return result;
}

}  // namespace

std::optional<Obstacle> FindFailureOutsideTests(const RunFacts& facts, const Trace& trace) {
  if (facts.termination.kind != Termination::Kind::kExited || facts.termination.code == 0)
    return std::nullopt;
  if (std::optional<Obstacle> missing = FindMissingProgram(facts.output)) return missing;
  if (std::optional<Obstacle> error = FindBuildError(facts.output)) return error;
  if (IsCannotTestExitCode(facts.termination.code))
    return CannotTestObstacle("the command", facts.termination.code);
  for (const TracedProgram* program : FailureChain(trace)) {
    const std::string name = program->path.filename();
    if (IsBuildStep(*program)) {
      return MakeObstacle(v1::CAUSE_BUILD_ERROR, WithLastErrorLine(name + " failed", facts.output));
    }
    if (program->end == TracedProgram::End::kExited && IsCannotTestExitCode(program->code)) {
      return CannotTestObstacle(name, program->code);
    }
  }
  return std::nullopt;
}

v1::RunResult JudgeByExitCode(const RunFacts& facts, const Trace& trace,
                              const OutputClassifier& classifier) {
  if (std::optional<Obstacle> failure = FindFailureOutsideTests(facts, trace)) {
    return JudgeByObstacles(facts, {{*std::move(failure), &facts.tree}});
  }
  if (std::optional<Obstacle> stop = FindInterruption(facts, trace)) {
    // A crash or a timeout can be the bug only if a test had begun. With no report to say so,
    // assume that one had, unless a build step was interrupted.
    return JudgeByObstacles(facts,
                            {{*std::move(stop), &facts.tree, /*began=*/!WasBuilding(trace)}});
  }
  const int code = facts.termination.code;
  if (const std::optional<Obstacle> contradiction = classifier.FindContradiction(code == 0)) {
    return NotRunResult(facts, *contradiction);
  }

  // If the bug is declared to be a crash or a hang, exit code 0 shows that it is fixed.
  const bool counts = facts.fails_by == v1::FAILS_BY_EXIT_CODE ||
                      (code == 0 && (facts.fails_by == v1::FAILS_BY_CRASH ||
                                     facts.fails_by == v1::FAILS_BY_TIMEOUT));
  const std::string exited = fmt::format("the command exited with code {}", code);
  if (!counts) {
    const std::string message = exited + ", and no test was seen to run";
    return NotRunResult(
        facts, MakeObstacle(v1::CAUSE_NO_EVIDENCE,
                            code == 0 ? message : WithLastErrorLine(message, facts.output)));
  }
  if (code == 0) return PassedResult();
  const Problem problem = MakeProblem("", exited);
  v1::Symptom symptom = DescribeInRun(facts, problem, facts.tree);
  DetectSilentMissingName(facts, facts.tree, "", problem, symptom);
  return SingleFailureResult(v1::FAILURE_KIND_UNSPECIFIED, std::move(symptom));
}

}  // namespace faultline::runner
