// Connects git, the sandbox and the language model into one function that runs a task.
#pragma once

#include <functional>

#include "faultline/v1/task.pb.h"
#include "runner/drafting/model_options.h"
#include "runner/execution/executor.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Runs one task. Thread-safe.
using Worker = std::function<absl::StatusOr<v1::TaskResult>(const TaskContext&, const v1::Task&)>;

// Returns the worker that uses git and the sandbox. Fails on a host that cannot isolate runs.
absl::StatusOr<Worker> MakeWorker(SourceOptions sources, ExecutorOptions executor,
                                  ModelOptions model = {});

}  // namespace faultline::runner
