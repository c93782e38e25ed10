#pragma once

#include "faultline/v1/run.pb.h"
#include "runner/execution/compile_cache.h"
#include "runner/execution/run_environment.h"
#include "runner/overlay/checkout.h"

namespace faultline::runner {

// In one fresh sandbox: starts the project's services, throws the task's fault switch if it has
// one, and runs its test command. `build` is the trace of the project's build.
absl::StatusOr<v1::RunResult> RunTestSession(const RunEnvironment& environment,
                                             const Checkout& checkout, const v1::RunTask& task,
                                             const Trace& build, CompileCache& compile_cache);

}  // namespace faultline::runner
