// `faultline-runner --withhold`: the one place that decides what such a runner sends.
#pragma once

#include <string>
#include <vector>

#include "runner/daemon/worker.h"

namespace faultline::runner {

// Does the same work, but sends no log, and of results and errors only what an allow-list names.
// Where a verdict would need more, the task is declined.
Worker MakeWithholdingWorker(Worker worker);

// The fields that a result can hold and the allow-list says nothing of. A result that has one is
// refused.
std::vector<std::string> UnclassifiedFields();

}  // namespace faultline::runner
