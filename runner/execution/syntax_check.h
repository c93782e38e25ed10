// Keeps a mutant with a syntax error from counting as a test failure.
#pragma once

#include <optional>

#include "common/status.h"
#include "faultline/v1/run.pb.h"
#include "runner/execution/run_environment.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// Checks whether a splice (a text replacement) in the task's tree, such as a mutant, gave a script
// a syntax error. A test that executes or sources such a script would otherwise look like an
// ordinary failure. Runs the script's interpreter in a sandbox. Returns a did-not-run result for a
// syntax error, and otherwise nullopt.
absl::StatusOr<std::optional<v1::RunResult>> CheckSplicedSyntax(const RunEnvironment& environment,
                                                                const TreeView& tree,
                                                                const v1::RunTask& task,
                                                                const Trace& run);

}  // namespace faultline::runner
