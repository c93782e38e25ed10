#include "runner/outcome/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "common/text.h"
#include "runner/outcome/case_list.h"
#include "runner/outcome/obstacles.h"
#include "runner/outcome/printed_errors.h"

namespace faultline::runner {
namespace {

const Case* FindCase(const Report& report, tools::v1::State state) {
  const auto found = std::ranges::find(report.cases(), state, &Case::state);
  return found == report.cases().end() ? nullptr : &*found;
}

const Case* FindCase(std::span<const TestProcess> processes, tools::v1::State state) {
  for (const TestProcess& process : processes) {
    if (const Case* found = FindCase(process.report, state)) return found;
  }
  return nullptr;
}

// Returns the report's obstacles (reasons why a test did not run), plus its failures that are
// import or out-of-memory errors.
std::vector<Obstacle> ObstaclesIn(const Report& report) {
  std::vector<Obstacle> obstacles(report.obstacles().begin(), report.obstacles().end());
  for (Obstacle& obstacle : obstacles) {
    if (IsImportError(obstacle.problem())) obstacle.set_cause(v1::CAUSE_IMPORT_ERROR);
  }
  for (const Case& each : report.cases()) {
    if (each.state() != STATE_FAILED || each.kind() == v1::FAILURE_KIND_ASSERTION) continue;
    const Problem& problem = each.problem();
    if (IsImportError(problem)) obstacles.push_back(MakeObstacle(v1::CAUSE_IMPORT_ERROR, problem));
    if (FindOutOfMemory(TypeAndFirstLine(problem))) {
      obstacles.push_back(MakeObstacle(v1::CAUSE_RESOURCE_CAP, problem));
    }
  }
  return obstacles;
}

Obstacle UnfinishedRunObstacle(const RunFacts& facts, const TestProcess& process) {
  if (!process.termination) {
    return MakeObstacle(v1::CAUSE_EARLY_EXIT,
                        process.name + " was ended before its tests had finished");
  }
  const std::string exited =
      fmt::format("{} exited with code {}", process.name, process.termination->code);
  if (process.report.started()) {
    return MakeObstacle(v1::CAUSE_EARLY_EXIT, exited + " before its tests had finished");
  }
  for (const auto find : {FindMissingProgram, FindBuildError}) {
    if (std::optional<Obstacle> printed = find(facts.output)) return *std::move(printed);
  }
  const std::string last_error = LastErrorLine(facts.output);
  return MakeObstacle(v1::CAUSE_NO_REPORT,
                      fmt::format("{} and gave no report{}{}", exited,
                                  last_error.empty() ? "" : ": ", Trim(last_error)));
}

// Returns the name of the case that began but did not end, or an empty string.
std::string RunningCaseName(const Report& report) {
  const bool ended = report.finished() || (!report.cases().empty() &&
                                           report.cases().rbegin()->name() == report.latest_case());
  return ended ? "" : report.latest_case();
}

std::optional<Obstacle> InterruptionOf(const RunFacts& facts, const TestProcess& process) {
  if (!process.termination) return ObstacleForTermination(facts.termination, "the command");
  // A tool may exit with its number of failures, which can look like a signal's exit code.
  const bool explained = process.termination->kind == Termination::Kind::kExited &&
                         process.report.finished() &&
                         FindCase(process.report, STATE_FAILED) != nullptr;
  return explained ? std::nullopt : ObstacleForTermination(*process.termination, process.name);
}

Obstacle ExitCodeMismatch(std::string_view reporter, bool failed, std::string_view exiter,
                          int code) {
  return MakeObstacle(v1::CAUSE_NO_REPORT,
                      fmt::format("{} reported {} failure, but {} exited with code {}", reporter,
                                  failed ? "a" : "no", exiter, code));
}

std::vector<Obstacle> ObstaclesOf(const RunFacts& facts, const TestProcess& process) {
  const Report& report = process.report;
  std::vector<Obstacle> obstacles = ObstaclesIn(report);
  if (std::optional<Obstacle> stop = InterruptionOf(facts, process)) {
    stop->set_case_name(RunningCaseName(report));
    obstacles.insert(obstacles.begin(), *std::move(stop));
  }
  if (!obstacles.empty()) return obstacles;
  if (!report.finished() || !process.termination) return {UnfinishedRunObstacle(facts, process)};

  const bool failed = FindCase(report, STATE_FAILED) != nullptr;
  const bool ran = failed || FindCase(report, STATE_PASSED) != nullptr;
  // The exit code must agree with the report: nonzero exactly if a case failed. A build tool's
  // worker process is exempt, since it exits with 0 whatever its cases did.
  const bool exempt = report.may_be_worker() && process.termination->code == 0;
  if (ran && !exempt && failed == (process.termination->code == 0)) {
    return {ExitCodeMismatch(process.name, failed, "it", process.termination->code)};
  }
  return {};
}

std::vector<LocatedObstacle> AllObstacles(const RunFacts& facts,
                                          std::span<const TestProcess> processes) {
  std::vector<LocatedObstacle> all;
  for (const TestProcess& process : processes) {
    for (Obstacle& obstacle : ObstaclesOf(facts, process)) {
      all.push_back({std::move(obstacle), &process.tree, process.report.began()});
    }
  }
  // An assertion may fail by aborting, so SIGABRT is no obstacle if a case is reported as failed.
  // If the abort interrupted a test process before it finished, the loop above has already added an
  // obstacle for that.
  const bool aborted =
      facts.termination.kind == Termination::Kind::kSignalled && facts.termination.code == SIGABRT;
  const bool explained = (facts.termination.kind == Termination::Kind::kExited || aborted) &&
                         FindCase(processes, STATE_FAILED) != nullptr;
  if (std::optional<Obstacle> stop = ObstacleForTermination(facts.termination, "the command");
      stop && !explained) {
    all.push_back({*std::move(stop), &facts.tree});
  }
  return all;
}

Obstacle NothingRanObstacle(std::span<const TestProcess> processes) {
  const Case* skipped = FindCase(processes, STATE_SKIPPED);
  if (skipped == nullptr) {
    return MakeObstacle(v1::CAUSE_NOTHING_MATCHED, processes.back().name + " found no test to run");
  }
  const std::string& reason = skipped->problem().message();
  return MakeObstacle(v1::CAUSE_SKIPPED,
                      fmt::format("{} ({})", skipped->name(), reason.empty() ? "skipped" : reason));
}

}  // namespace

v1::RunResult JudgeByReports(const RunFacts& facts, std::span<const TestProcess> processes) {
  const std::vector<LocatedObstacle> obstacles = AllObstacles(facts, processes);
  if (!obstacles.empty()) return JudgeByObstacles(facts, obstacles);

  const bool failed = FindCase(processes, STATE_FAILED) != nullptr;
  if (!failed && FindCase(processes, STATE_PASSED) == nullptr) {
    return NotRunResult(facts, NothingRanObstacle(processes));
  }
  // The result cannot be trusted if the command's exit code contradicts the reports.
  if (failed == (facts.termination.code == 0)) {
    return NotRunResult(
        facts, ExitCodeMismatch("the tests", failed, "the command", facts.termination.code));
  }

  v1::RunResult result;
  result.set_outcome(failed ? v1::OUTCOME_FAILED : v1::OUTCOME_PASSED);
  if (const absl::Status fits = ListCases(facts, processes, result); !fits.ok()) {
    return NotRunResult(facts, MakeObstacle(v1::CAUSE_NO_REPORT, MessageOf(fits)));
  }
  return result;
}

}  // namespace faultline::runner
