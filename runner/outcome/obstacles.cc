#include "runner/outcome/obstacles.h"

#include <algorithm>
#include <array>
#include <csignal>

#include "runner/outcome/case_list.h"
#include "runner/outcome/printed_errors.h"
#include "runner/outcome/symptom.h"
#include "runner/tools/output.h"

namespace faultline::runner {
namespace {

constexpr int kShellSignalBase = 128;
constexpr std::size_t kExcerptLines = 8;
constexpr std::size_t kMaxExcerptBytes = 1500;

// If a run has several obstacles (reasons why a test did not run), the one whose cause is first in
// this list is reported. Later causes are often consequences of earlier ones.
constexpr std::array kCausesByPriority = {
    v1::CAUSE_RESOURCE_CAP,     v1::CAUSE_TOOL_MISSING,
    v1::CAUSE_BUILD_ERROR,      v1::CAUSE_IMPORT_ERROR,
    v1::CAUSE_COLLECTION_ERROR, v1::CAUSE_FIXTURE_ERROR,
    v1::CAUSE_TIMEOUT,          v1::CAUSE_CRASH,
    v1::CAUSE_NO_REPORT,        v1::CAUSE_EARLY_EXIT,
};

bool IsCrashSignal(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP}, signal) >
         0;
}

// Returns the signal that ended the command, or that a shell encoded in the exit code, or zero.
int SignalOf(const Termination& termination) {
  if (termination.kind == Termination::Kind::kSignalled) return termination.code;
  const int signal = termination.code - kShellSignalBase;
  const bool from_outside =
      std::ranges::count(std::array{SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGPIPE, SIGALRM, SIGTERM,
                                    SIGXCPU, SIGXFSZ, SIGSYS},
                         signal) > 0;
  return IsCrashSignal(signal) || from_outside ? signal : 0;
}

v1::RunResult NotRunFor(const RunFacts& facts, const LocatedObstacle& located,
                        std::string_view note = "") {
  const v1::Cause cause = located.obstacle.cause();
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_DID_NOT_RUN);
  const bool known = cause != v1::CAUSE_UNSPECIFIED && Cause_IsValid(cause);
  result.set_cause(known ? cause : v1::CAUSE_NO_REPORT);
  v1::Symptom& symptom = *result.mutable_obstacle();
  symptom = DescribeInRun(facts, located.obstacle.problem(), *located.tree);
  if (symptom.message().empty()) symptom.set_message("no reason was given");
  symptom.mutable_message()->append(note);
  // The missing name here is the test itself, not something that the test uses.
  if (cause == v1::CAUSE_NOTHING_MATCHED) ClearMissingName(symptom);
  return result;
}

// Judges a crash or a timeout when the user has declared, with `fails_by`, that the bug shows in
// that way. It counts as a failure unless it may have had another cause.
v1::RunResult JudgeDeclaredInterruption(const RunFacts& facts, const LocatedObstacle& located) {
  const Obstacle& obstacle = located.obstacle;
  const bool crashed = obstacle.cause() == v1::CAUSE_CRASH;
  if (!located.began) return NotRunFor(facts, located, ", before any test began");
  if (crashed && !IsCrashSignal(obstacle.signal())) {
    return NotRunFor(facts, located, ", which does not show a fault in the program");
  }
  if (!crashed && facts.termination.starved) {
    return NotRunFor(facts, located, ", but it was starved of CPU and may only have been slow");
  }
  return SingleFailureResult(
      crashed ? v1::FAILURE_KIND_CRASH : v1::FAILURE_KIND_TIMEOUT,
      DescribeInRun(facts, obstacle.problem(), *located.tree),
      obstacle.case_name().empty() ? "" : CaseId(obstacle.case_name(), facts.tree));
}

}  // namespace

std::optional<Obstacle> ObstacleForTermination(const Termination& termination,
                                               std::string_view process) {
  switch (termination.kind) {
    case Termination::Kind::kNotStarted:
      return MakeObstacle(v1::CAUSE_TOOL_MISSING, termination.detail);
    case Termination::Kind::kCapped:
      return MakeObstacle(v1::CAUSE_RESOURCE_CAP, termination.detail);
    case Termination::Kind::kTimedOut:
      return MakeObstacle(v1::CAUSE_TIMEOUT, termination.detail);
    case Termination::Kind::kSignalled:
    case Termination::Kind::kExited:
      break;
  }
  const int signal = SignalOf(termination);
  if (signal == 0) return std::nullopt;
  return KilledBy(signal, process);
}

v1::Symptom DescribeInRun(const RunFacts& facts, const Problem& problem, const TreeView& tree) {
  v1::Symptom symptom = DescribeFully(problem, tree, facts.is_test_file);
  if (symptom.excerpt().empty()) {
    symptom.set_excerpt(TruncateEscaped(LastLines(facts.output, kExcerptLines), kMaxExcerptBytes));
  }
  return symptom;
}

v1::RunResult NotRunResult(const RunFacts& facts, const Obstacle& obstacle) {
  return NotRunFor(facts, {obstacle, &facts.tree});
}

v1::RunResult SingleFailureResult(v1::FailureKind kind, v1::Symptom symptom, std::string case_id) {
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_FAILED);
  v1::Failure& failure = *result.add_failures();
  failure.set_case_id(std::move(case_id));
  failure.set_kind(kind);
  *failure.mutable_symptom() = std::move(symptom);
  return result;
}

v1::RunResult JudgeByObstacles(const RunFacts& facts,
                               const std::vector<LocatedObstacle>& obstacles) {
  const LocatedObstacle& first =
      *std::ranges::min_element(obstacles, {}, [](const LocatedObstacle& each) {
        return std::ranges::find(kCausesByPriority, each.obstacle.cause());
      });
  const v1::Cause cause = first.obstacle.cause();
  if (cause == v1::CAUSE_CRASH) {
    if (const auto cap = FindOutOfMemory(facts.output)) return NotRunResult(facts, *cap);
  }
  if ((cause == v1::CAUSE_CRASH && facts.fails_by == v1::FAILS_BY_CRASH) ||
      (cause == v1::CAUSE_TIMEOUT && facts.fails_by == v1::FAILS_BY_TIMEOUT)) {
    return JudgeDeclaredInterruption(facts, first);
  }
  return NotRunFor(facts, first);
}

void CountDeclaredMissingName(v1::FailsBy fails_by, v1::RunResult& result) {
  const bool could_not_load = result.cause() == v1::CAUSE_IMPORT_ERROR ||
                              result.cause() == v1::CAUSE_COLLECTION_ERROR ||
                              result.cause() == v1::CAUSE_BUILD_ERROR;
  if (fails_by != v1::FAILS_BY_MISSING_NAME || !could_not_load ||
      result.obstacle().missing() == v1::Symptom::MISSING_UNSPECIFIED) {
    return;
  }
  const v1::RunResult failed =
      SingleFailureResult(v1::FAILURE_KIND_MISSING_NAME, result.obstacle());
  result.clear_cause();
  result.clear_obstacle();
  result.MergeFrom(failed);
}

}  // namespace faultline::runner
