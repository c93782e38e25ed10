// The restrictions on a hosted runner, which serves every tenant.
#pragma once

#include "runner/execution/executor.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Tightens the options of such a runner. Returns InvalidArgument for a flag that would give one
// tenant access to another's data.
absl::Status RestrictForHosting(SourceOptions& sources, ExecutorOptions& executor);

}  // namespace faultline::runner
