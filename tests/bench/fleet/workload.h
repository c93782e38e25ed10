// The jobs that are submitted and the answers that they get, in the sizes of real ones.
#pragma once

#include <string>

#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::bench {

// Before them comes one more task, which resolves the fix.
inline constexpr int kRunsInAJob = 6;

v1::CreateJobRequest TimeTravel();
v1::CreateJobRequest WeeklyReproof();

// What a real runner declares.
v1::RunnerProfile Profile(int slots);
// That of a runner which answers questions about git and takes no run.
v1::RunnerProfile ResolversProfile(int slots);

// Adds the result that leads a time travel to PROVEN.
void Complete(const v1::Grant& grant, v1::ExchangeRequest& request);

}  // namespace faultline::bench
