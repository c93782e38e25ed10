// Runs the test command of a run task.
#pragma once

#include "faultline/v1/run.pb.h"
#include "runner/execution/compile_cache.h"
#include "runner/execution/run_environment.h"
#include "runner/overlay/checkout.h"

namespace faultline::runner {

// Starts the project's services, applies the task's fault switch if it has one, and runs the test
// command, all in one new sandbox. `build` is the trace of the project's build.
absl::StatusOr<v1::RunResult> RunTestSession(const RunEnvironment& environment,
                                             const Checkout& checkout, const v1::RunTask& task,
                                             const Trace& build, CompileCache& compile_cache);

}  // namespace faultline::runner
