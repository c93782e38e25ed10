#pragma once

#include <functional>

#include "faultline/v1/task.pb.h"
#include "runner/drafting/model_options.h"
#include "runner/execution/executor.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Does one task. Thread-safe.
using Worker = std::function<absl::StatusOr<v1::TaskResult>(const TaskContext&, const v1::Task&)>;

// The real one, with git and the sandbox. Fails on a host that cannot isolate runs.
absl::StatusOr<Worker> MakeWorker(SourceOptions sources, ExecutorOptions executor,
                                  ModelOptions model = {});

}  // namespace faultline::runner
