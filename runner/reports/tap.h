// The Test Anything Protocol. docs/reports.md says how each producer's is read.
#pragma once

#include <memory>

#include "runner/tools/tool.h"

namespace faultline::runner {

// Reads the streams in a command's output. Its Finish gives nothing if there was none. Follow it
// with FindHookFailures (hooks.h).
std::unique_ptr<ReportReader> MakeTapReader();

}  // namespace faultline::runner
