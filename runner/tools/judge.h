// The one place where a run gets its outcome.
#pragma once

#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/sandbox/ending.h"
#include "runner/tools/hidden_tools.h"
#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// All that is known of a run.
struct Facts {
  const Ending& ending;
  v1::FailsBy fails_by;
  const TreeView& tree;
  // The last lines that it printed.
  std::string_view output;
};

// For a command that was asked for a report, be that empty or not.
v1::RunResult JudgeByReport(const Facts& facts, std::string_view tool, const Report& report);

// For any other.
v1::RunResult JudgeByExitCode(const Facts& facts, const HiddenTools& hidden_tools);

}  // namespace faultline::runner
