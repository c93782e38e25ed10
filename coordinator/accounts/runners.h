// The FleetService methods for registered runners. The store records only whether a runner is
// ready, draining or revoked. Its other state is known only while it is connected.
#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/runner_control.h"

namespace faultline::coordinator {

absl::StatusOr<v1::ListRunnersResponse> ListRunners(const Caller& caller,
                                                    const v1::ListRunnersRequest& request,
                                                    Batch& batch, RunnerControl& runners);
absl::StatusOr<v1::Runner> DrainRunner(const Caller& caller, const v1::DrainRunnerRequest& request,
                                       Batch& batch, RunnerControl& runners);
absl::StatusOr<v1::Runner> RevokeRunner(const Caller& caller,
                                        const v1::RevokeRunnerRequest& request, Batch& batch,
                                        RunnerControl& runners);

}  // namespace faultline::coordinator
