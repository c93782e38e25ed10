#include "runner/tools/report.h"

#include <fmt/core.h>

#include <cstring>
#include <string>
#include <utility>

namespace faultline::runner {
namespace {

Case& AddCase(Report& report, std::string_view name, tools::v1::State state) {
  Case& added = *report.add_cases();
  added.set_name(std::string(name));
  added.set_state(state);
  return added;
}

}  // namespace

Problem MakeProblem(std::string_view type, std::string_view message, std::string_view trace) {
  Problem problem;
  problem.set_type(std::string(type));
  problem.set_message(std::string(message));
  problem.set_trace(std::string(trace));
  return problem;
}

Obstacle MakeObstacle(v1::Cause cause, Problem problem) {
  Obstacle obstacle;
  obstacle.set_cause(cause);
  *obstacle.mutable_problem() = std::move(problem);
  return obstacle;
}

Obstacle MakeObstacle(v1::Cause cause, std::string_view message) {
  return MakeObstacle(cause, MakeProblem("", message));
}

Obstacle KilledBy(int signal, std::string_view process) {
  const char* name = sigabbrev_np(signal);
  Obstacle obstacle = MakeObstacle(
      v1::CAUSE_CRASH, MakeProblem(name != nullptr ? fmt::format("SIG{}", name) : "signal",
                                   fmt::format("{} was ended by signal {}", process, signal)));
  obstacle.set_signal(signal);
  return obstacle;
}

Obstacle CouldNotTest(v1::Cause cause, std::string_view process, int exit_code) {
  return MakeObstacle(
      cause,
      fmt::format("{} exited with code {}, which says that it could not test", process, exit_code));
}

void AddPass(Report& report, std::string_view name) {
  AddCase(report, name, STATE_PASSED);
}

void AddSkip(Report& report, std::string_view name, std::string_view reason) {
  *AddCase(report, name, STATE_SKIPPED).mutable_problem() = MakeProblem("", reason);
}

void AddFailure(Report& report, std::string_view name, v1::FailureKind kind, Problem problem) {
  Case& added = AddCase(report, name, STATE_FAILED);
  added.set_kind(kind);
  *added.mutable_problem() = std::move(problem);
}

void AddObstacle(Report& report, Obstacle obstacle) {
  *report.add_obstacles() = std::move(obstacle);
}

}  // namespace faultline::runner
