// The inputs from which a run's outcome is decided.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/tools/tool.h"
#include "runner/trace/termination.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// What is known about the test command as a whole.
struct RunFacts {
  const Termination& termination;
  // How the user declared that the bug shows, such as by a crash or an exit code.
  v1::FailsBy fails_by;
  // The source tree under test, viewed from the command's working directory.
  const TreeView& tree;
  const TestFilePredicate& is_test_file;
  // The last lines that the command printed.
  std::string_view output;
  // The programs that the command started, according to the sandbox's trace.
  std::span<const TracedProgram> programs;
};

// A process that ran tests: a test tool, a test script or a test program. If the results come from
// JUnit XML or TAP, the whole command counts as one such process.
struct TestProcess {
  v1::Evidence evidence;
  // The name that messages use for the process.
  std::string name;
  Report report;
  // The tree, viewed from the process's working directory.
  TreeView tree;
  // Unset if the process was still running when the command ended.
  std::optional<Termination> termination;
};

}  // namespace faultline::runner
