// Reads the Test Anything Protocol (TAP).
#pragma once

#include <memory>

#include "runner/tools/tool.h"

namespace faultline::runner {

// Returns a reader of the TAP streams in a command's output. Its Finish returns nullopt if there
// were none. TAP reports an error in a setup or teardown hook as a failed test, so call
// FindHookFailures (hooks.h) on the report afterwards to tell the two apart.
std::unique_ptr<ReportReader> MakeTapReader();

}  // namespace faultline::runner
