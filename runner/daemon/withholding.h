// Implements `faultline-runner --withhold`, which keeps source code and test output from reaching
// the coordinator. This is the only place that decides what such a runner sends.
#pragma once

#include <string>
#include <vector>

#include "runner/daemon/worker.h"

namespace faultline::runner {

// Wraps a worker (a function that executes a task) so that it sends no log, only the result fields
// on an allow-list, and only the error texts that Shareable has marked as quoting no code. It
// declines a task (hands it back for another runner) if the job's verdict would depend on a field
// that may not be sent.
Worker MakeWithholdingWorker(Worker worker);

// Returns the fields of TaskResult that the allow-list has no rule for. A task whose result sets
// such a field is declined.
std::vector<std::string> UnclassifiedFields();

}  // namespace faultline::runner
