// Finds the test tool within a command line, so that its arguments can be changed.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/ecosystems/aspects/ecosystem.h"
#include "runner/tools/narrowing.h"

namespace faultline::runner {

// A test tool that was found in a command, and how certain the match is.
struct FoundTool {
  const Ecosystem* ecosystem;
  const Selector* selector;
  Selector::Match match;
};

// Finds the test tool behind wrappers such as `env`, in a package's script, or in `sh -c`. Returns
// nullopt if no tool with a Selector (the rules for running a single case) is found, or if a script
// runs several.
std::optional<FoundTool> FindTool(Launch launch);

// Edits a command whose first word is the test tool. Returns false if it cannot.
using ToolEdit = std::function<bool(Launch& launch)>;

// Applies `edit` to the test tool that FindTool would find, and returns the new command. A
// package's script is expanded to `sh -c`, since a package manager can add arguments to a script
// but not remove any. Returns nullopt if there is no tool or the edit fails.
std::optional<std::vector<std::string>> RewriteToolCommand(Launch launch, const ToolEdit& edit);

}  // namespace faultline::runner
