#pragma once

#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// Vitest, RSpec, PHPUnit and others report an error in a hook as a failure of the case. This turns
// each failure that the test's source shows to have come from a hook into an obstacle.
void FindHookFailures(const TreeView& tree, Report& report);

}  // namespace faultline::runner
