#pragma once

#include "runner/execution/executor.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// For a runner that serves every tenant. Bad input for a flag that would give one tenant what
// belongs to another.
absl::Status RestrictForHosting(SourceOptions& sources, ExecutorOptions& executor);

}  // namespace faultline::runner
