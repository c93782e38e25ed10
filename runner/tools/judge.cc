#include "runner/tools/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <utility>
#include <vector>

#include "common/text.h"
#include "runner/tools/case_list.h"
#include "runner/tools/output.h"
#include "runner/tools/printed_errors.h"
#include "runner/tools/symptom.h"

namespace faultline::runner {
namespace {

constexpr int kShellSignalBase = 128;
constexpr std::size_t kExcerptLines = 8;
constexpr std::size_t kLongestExcerpt = 1500;

// Of several obstacles, the one whose cause comes first here is named. Later ones tend to follow
// from earlier ones.
constexpr std::array kMostTellingFirst = {
    v1::CAUSE_RESOURCE_CAP,     v1::CAUSE_TOOL_MISSING,
    v1::CAUSE_BUILD_ERROR,      v1::CAUSE_IMPORT_ERROR,
    v1::CAUSE_COLLECTION_ERROR, v1::CAUSE_FIXTURE_ERROR,
    v1::CAUSE_TIMEOUT,          v1::CAUSE_CRASH,
    v1::CAUSE_NO_REPORT,        v1::CAUSE_EARLY_EXIT,
};

bool IsFaultSignal(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP}, signal) >
         0;
}

// The signal that ended the command, or that a shell or a launcher passed on as an exit code.
int SignalOf(const Ending& ending) {
  if (ending.kind == Ending::Kind::kSignalled) return ending.code;
  const int signal = ending.code - kShellSignalBase;
  const bool from_outside =
      std::ranges::count(std::array{SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGPIPE, SIGALRM, SIGTERM,
                                    SIGXCPU, SIGXFSZ, SIGSYS},
                         signal) > 0;
  return IsFaultSignal(signal) || from_outside ? signal : 0;
}

// What stopped the command, unless it exited of its own accord.
std::optional<Obstacle> Interruption(const Ending& ending) {
  switch (ending.kind) {
    case Ending::Kind::kNotStarted:
      return MakeObstacle(v1::CAUSE_TOOL_MISSING, ending.detail);
    case Ending::Kind::kCapped:
      return MakeObstacle(v1::CAUSE_RESOURCE_CAP, ending.detail);
    case Ending::Kind::kTimedOut:
      return MakeObstacle(v1::CAUSE_TIMEOUT, ending.detail);
    case Ending::Kind::kSignalled:
    case Ending::Kind::kExited:
      break;
  }
  const int signal = SignalOf(ending);
  if (signal == 0) return std::nullopt;
  return KilledBy(signal, "the command");
}

v1::Symptom Describe(const Facts& facts, const Problem& problem) {
  v1::Symptom symptom = DescribeFully(problem, facts.tree);
  if (symptom.excerpt().empty()) {
    symptom.set_excerpt(Clip(LastLines(facts.output, kExcerptLines), kLongestExcerpt));
  }
  return symptom;
}

v1::RunResult DidNotRun(const Facts& facts, const Obstacle& obstacle, std::string_view note = "") {
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_DID_NOT_RUN);
  const bool known = obstacle.cause() != v1::CAUSE_UNSPECIFIED && Cause_IsValid(obstacle.cause());
  result.set_cause(known ? obstacle.cause() : v1::CAUSE_NO_REPORT);
  v1::Symptom& symptom = *result.mutable_obstacle() = Describe(facts, obstacle.problem());
  if (symptom.message().empty()) symptom.set_message("no reason was given");
  symptom.mutable_message()->append(note);
  // It is the test itself that is not there, and not something that it needs.
  if (result.cause() == v1::CAUSE_NOTHING_MATCHED) symptom.clear_missing_name();
  return result;
}

v1::RunResult DidNotRun(const Facts& facts, v1::Cause cause, std::string_view message) {
  return DidNotRun(facts, MakeObstacle(cause, message));
}

v1::RunResult FailedAsAWhole(v1::FailureKind kind, v1::Symptom symptom, std::string case_id = "") {
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_FAILED);
  v1::Failure& failure = *result.add_failures();
  failure.set_case_id(std::move(case_id));
  failure.set_kind(kind);
  *failure.mutable_symptom() = std::move(symptom);
  return result;
}

// A run that met obstacles did not run, unless all that it met is the declared crash or timeout.
v1::RunResult Obstructed(const Facts& facts, std::vector<Obstacle> obstacles, bool began) {
  std::ranges::stable_sort(obstacles, {}, [](const Obstacle& obstacle) {
    return std::ranges::find(kMostTellingFirst, obstacle.cause());
  });
  const Obstacle& first = obstacles.front();
  const bool crashed = first.cause() == v1::CAUSE_CRASH;
  if (crashed) {
    if (const auto cap = FindOutOfMemory(facts.output)) return DidNotRun(facts, *cap);
  }

  const bool declared_crash = crashed && facts.fails_by == v1::FAILS_BY_CRASH;
  const bool declared_timeout =
      first.cause() == v1::CAUSE_TIMEOUT && facts.fails_by == v1::FAILS_BY_TIMEOUT;
  if (!declared_crash && !declared_timeout) return DidNotRun(facts, first);
  if (!began) return DidNotRun(facts, first, ", before any test began");
  if (declared_crash && !IsFaultSignal(first.signal())) {
    return DidNotRun(facts, first, ", which does not show a fault in the program");
  }
  if (declared_timeout && facts.ending.starved) {
    return DidNotRun(facts, first, ", but it was starved of CPU and may only have been slow");
  }
  return FailedAsAWhole(crashed ? v1::FAILURE_KIND_CRASH : v1::FAILURE_KIND_TIMEOUT,
                        Describe(facts, first.problem()),
                        first.case_name().empty() ? "" : CaseId(first.case_name(), facts.tree));
}

// The report's obstacles, and those failures that say nothing about the code under test.
std::vector<Obstacle> ObstaclesIn(const Report& report) {
  std::vector<Obstacle> obstacles(report.obstacles().begin(), report.obstacles().end());
  for (Obstacle& obstacle : obstacles) {
    if (obstacle.problem().importing()) obstacle.set_cause(v1::CAUSE_IMPORT_ERROR);
  }
  for (const Case& each : report.cases()) {
    if (each.state() != STATE_FAILED || each.kind() == v1::FAILURE_KIND_ASSERTION) continue;
    const Problem& problem = each.problem();
    if (problem.importing()) obstacles.push_back(MakeObstacle(v1::CAUSE_IMPORT_ERROR, problem));
    if (problem.type().ends_with("MemoryError") || problem.message() == "std::bad_alloc") {
      obstacles.push_back(MakeObstacle(v1::CAUSE_RESOURCE_CAP, problem));
    }
  }
  return obstacles;
}

Obstacle WhyUnfinished(const Facts& facts, std::string_view tool, const Report& report) {
  const std::string exited = fmt::format("exited with code {}", facts.ending.code);
  if (report.started()) {
    return MakeObstacle(v1::CAUSE_EARLY_EXIT,
                        fmt::format("{} {} before its tests had finished", tool, exited));
  }
  for (const auto find : {FindMissingProgram, FindBuildError}) {
    if (std::optional<Obstacle> printed = find(facts.output)) return *std::move(printed);
  }
  const std::string last_words = LastComplaint(facts.output);
  return MakeObstacle(facts.ending.code == 127 ? v1::CAUSE_TOOL_MISSING : v1::CAUSE_NO_REPORT,
                      fmt::format("the command {} and {} gave no report{}{}", exited, tool,
                                  last_words.empty() ? "" : ": ", Trim(last_words)));
}

// The name of the case that had begun and not ended, if the report shows one.
std::string CaseUnderWay(const Report& report) {
  const bool ended = report.finished() || (!report.cases().empty() &&
                                           report.cases().rbegin()->name() == report.latest_case());
  return ended ? "" : report.latest_case();
}

const Case* FindCase(const Report& report, tools::v1::State state) {
  const auto found = std::ranges::find(report.cases(), state, &Case::state);
  return found == report.cases().end() ? nullptr : &*found;
}

v1::RunResult NothingRan(const Facts& facts, std::string_view tool, const Report& report) {
  const Case* skipped = FindCase(report, STATE_SKIPPED);
  if (skipped == nullptr) {
    return DidNotRun(facts, v1::CAUSE_NOTHING_MATCHED,
                     fmt::format("{} found no test to run", tool));
  }
  const std::string& reason = skipped->problem().message();
  return DidNotRun(facts, v1::CAUSE_SKIPPED,
                   fmt::format("{} ({})", skipped->name(), reason.empty() ? "skipped" : reason));
}

}  // namespace

v1::RunResult JudgeByReport(const Facts& facts, std::string_view tool, const Report& report) {
  std::vector<Obstacle> obstacles = ObstaclesIn(report);
  const bool exited = facts.ending.kind == Ending::Kind::kExited;
  const bool failed = FindCase(report, STATE_FAILED) != nullptr;
  // Mocha's exit code is its number of failures, which may look like a signal.
  const bool explained = exited && report.finished() && failed;
  if (std::optional<Obstacle> stop = Interruption(facts.ending); stop && !explained) {
    stop->set_case_name(CaseUnderWay(report));
    obstacles.insert(obstacles.begin(), *std::move(stop));
  }
  if (obstacles.empty() && !report.finished()) {
    obstacles.push_back(WhyUnfinished(facts, tool, report));
  }
  if (!obstacles.empty()) return Obstructed(facts, std::move(obstacles), report.began());

  if (!failed && FindCase(report, STATE_PASSED) == nullptr) return NothingRan(facts, tool, report);
  if (failed == (facts.ending.code == 0)) {
    return DidNotRun(facts, v1::CAUSE_NO_REPORT,
                     fmt::format("{} reported {} failure, but the command exited with code {}",
                                 tool, failed ? "a" : "no", facts.ending.code));
  }

  v1::RunResult result;
  result.set_outcome(failed ? v1::OUTCOME_FAILED : v1::OUTCOME_PASSED);
  if (const absl::Status fits = ListCases(report, facts.tree, result); !fits.ok()) {
    return DidNotRun(facts, v1::CAUSE_NO_REPORT, MessageOf(fits));
  }
  return result;
}

v1::RunResult JudgeByExitCode(const Facts& facts, const HiddenTools& hidden_tools) {
  if (std::optional<Obstacle> stop = Interruption(facts.ending)) {
    return Obstructed(facts, {*std::move(stop)}, /*began=*/true);
  }
  const int code = facts.ending.code;
  const std::string exited = fmt::format("the command exited with code {}", code);
  if (code >= 125 && code <= 127) {
    return DidNotRun(
        facts, FindMissingProgram(facts.output)
                   .value_or(MakeObstacle(code == 125 ? v1::CAUSE_SKIPPED : v1::CAUSE_TOOL_MISSING,
                                          exited + ", which says that it could not test")));
  }
  if (const std::optional<Obstacle> objection = hidden_tools.Objection(code == 0)) {
    return DidNotRun(facts, *objection);
  }
  if (code != 0) {
    v1::Symptom symptom = Describe(facts, MakeProblem("", exited));
    symptom.set_missing_name(MissingName(LastLines(facts.output, 1)));
    return FailedAsAWhole(v1::FAILURE_KIND_UNSPECIFIED, std::move(symptom));
  }
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_PASSED);
  return result;
}

}  // namespace faultline::runner
