// Detects failures in setup and teardown hooks.
#pragma once

#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// Turns each failure whose stack trace is inside a setup or teardown hook into an obstacle (a
// reason why a test did not run). Vitest, RSpec, PHPUnit and others report an error in a hook as a
// failure of the case.
void FindHookFailures(const TreeView& tree, Report& report);

}  // namespace faultline::runner
