#pragma once

#include <optional>
#include <string>

#include "runner/execution/executor.h"

namespace faultline::runner {

// Why a run that did not run here might run on another runner. The cause may also be the job's own,
// such as a misspelt command. The text quotes nothing of the repository.
std::optional<std::string> ReasonToTryAnotherRunner(const v1::RunTask& task, v1::Cause cause,
                                                    const ExecutorOptions& options);

}  // namespace faultline::runner
