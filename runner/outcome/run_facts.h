// What a run is judged by.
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

// Of the command as a whole.
struct RunFacts {
  const Termination& termination;
  v1::FailsBy fails_by;
  // From the command's working directory.
  const TreeView& tree;
  const TestFilePredicate& is_test_file;
  // The last lines that it printed.
  std::string_view output;
  // Those that it was seen to start.
  std::span<const TracedProgram> programs;
};

// A process that ran tests: a test tool, a test script or a test program. For JUnit XML and TAP it
// is the command itself.
struct TestProcess {
  v1::Evidence evidence;
  // As messages name it.
  std::string name;
  Report report;
  // From its working directory.
  TreeView tree;
  // Nothing if it was still running when the command ended.
  std::optional<Termination> termination;
};

}  // namespace faultline::runner
