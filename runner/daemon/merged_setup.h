#pragma once

#include "faultline/v1/task.pb.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Whether all that steers a run task's `setup` has reached the repository's default branch: its
// script, its variables, its toolchain and the content of its inputs. Nothing that the job says of
// itself is believed.
absl::StatusOr<bool> HasMergedSetup(SourceManager& sources, const TaskContext& context,
                                    const v1::Task& task, const Checkout& checkout);

}  // namespace faultline::runner
