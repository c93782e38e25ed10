// Helpers for building a Report, which proto/faultline/tools/v1/report.proto describes. A Problem
// is an error's type, message and stack trace. An Obstacle is a reason why a test did not run.
#pragma once

#include <string_view>

#include "faultline/tools/v1/report.pb.h"

namespace faultline::runner {

using tools::v1::Case;
using tools::v1::Obstacle;
using tools::v1::Problem;
using tools::v1::Report;
using tools::v1::STATE_FAILED;
using tools::v1::STATE_PASSED;
using tools::v1::STATE_SKIPPED;

Problem MakeProblem(std::string_view type, std::string_view message, std::string_view trace = "");
Obstacle MakeObstacle(v1::Cause cause, Problem problem);
Obstacle MakeObstacle(v1::Cause cause, std::string_view message);

// Returns a crash obstacle. `process` names the process in its message, such as "the test binary".
Obstacle KilledBy(int signal, std::string_view process);

// Returns the obstacle for an exit code by which `process` says that it could not run its test.
Obstacle CouldNotTest(v1::Cause cause, std::string_view process, int exit_code);

void AddPass(Report& report, std::string_view name);
void AddSkip(Report& report, std::string_view name, std::string_view reason);
void AddFailure(Report& report, std::string_view name, v1::FailureKind kind, Problem problem);
void AddObstacle(Report& report, Obstacle obstacle);

}  // namespace faultline::runner
