// Detects runs that this runner's own limits may have stopped.
#pragma once

#include <optional>
#include <string>

#include "runner/execution/executor.h"

namespace faultline::runner {

// Returns why a run that ended with `cause` might succeed on another runner, or nullopt. The job
// itself may still be at fault: a misspelt command, for example, also looks like a missing program.
// The text quotes nothing from the repository.
std::optional<std::string> ReasonToTryAnotherRunner(const v1::RunTask& task, v1::Cause cause,
                                                    const ExecutorOptions& options);

}  // namespace faultline::runner
