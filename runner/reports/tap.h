// Reads the Test Anything Protocol (TAP).
#pragma once

#include <memory>

#include "runner/tools/tool.h"

namespace faultline::runner {

// Returns a reader of the TAP streams in a command's output. Its Finish returns nullopt if there
// were none. Call FindHookFailures (hooks.h) on the report afterwards.
std::unique_ptr<ReportReader> MakeTapReader();

}  // namespace faultline::runner
