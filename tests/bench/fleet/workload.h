// The jobs that the benchmarks submit and their results, in realistic sizes.
#pragma once

#include <string>

#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::bench {

// A job also has one inspect task before its runs, which resolves the fix.
inline constexpr int kRunsInAJob = 6;

v1::CreateJobRequest TimeTravel();
v1::CreateJobRequest WeeklyReproof();

// Returns the profile that a real runner declares.
v1::RunnerProfile Profile(int slots);
// Returns the profile of a runner that takes only inspect tasks.
v1::RunnerProfile InspectOnlyProfile(int slots);

// Adds a completion for the grant, with the result that leads a time travel to PROVEN.
void Complete(const v1::Grant& grant, v1::ExchangeRequest& request);

}  // namespace faultline::bench
