#pragma once

#include <optional>

#include "common/status.h"
#include "faultline/v1/run.pb.h"
#include "runner/execution/run_environment.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// A test that runs a script as a program, or sources it, fails in an ordinary way if the script has
// a syntax error. This asks the script's interpreter, in a sandbox, whether a splice of the task
// has given it one. If so, returns a result that did not run.
absl::StatusOr<std::optional<v1::RunResult>> CheckSplicedSyntax(const RunEnvironment& environment,
                                                                const TreeView& tree,
                                                                const v1::RunTask& task,
                                                                const Trace& run);

}  // namespace faultline::runner
