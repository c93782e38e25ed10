// Decides whether a task's `setup` script, which installs dependencies, may have the operator's
// credentials. Only a script that has been merged into the default branch may have them.
#pragma once

#include "faultline/v1/task.pb.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Returns whether the task's `setup` script, variables, toolchain and input files all match the
// repository's default branch. The answer is read from the repository, never from a claim in the
// job.
absl::StatusOr<bool> HasMergedSetup(SourceManager& sources, const TaskContext& context,
                                    const v1::Task& task, const Checkout& checkout);

}  // namespace faultline::runner
