// Implements `faultline-runner --withhold`, which keeps source code and test output from reaching
// the coordinator. This is the only place that decides what such a runner sends.
#pragma once

#include <string>
#include <vector>

#include "runner/daemon/worker.h"

namespace faultline::runner {

// Returns a worker that sends no log, only the result fields on an allow-list, and only the errors
// marked Shareable. It declines a task (hands it back for another runner) if the verdict would need
// more.
Worker MakeWithholdingWorker(Worker worker);

// Returns the fields of TaskResult that the allow-list has no rule for. A task whose result sets
// such a field is declined.
std::vector<std::string> UnclassifiedFields();

}  // namespace faultline::runner
