// Finding the test tool in a command's words, so that they can be changed.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/ecosystems/aspects/ecosystem.h"
#include "runner/tools/narrowing.h"

namespace faultline::runner {

struct FoundTool {
  const Ecosystem* ecosystem;
  const Selector* selector;
  Selector::Match match;
};

// Looks behind launchers, in a package's script, and in `sh -c`. Nothing if there is no tool that
// has a selector, or if a script runs several.
std::optional<FoundTool> FindTool(Launch launch);

// Changes a command that starts at its test tool. False if it cannot.
using ToolEdit = std::function<bool(Launch& launch)>;

// Applies `edit` to the test tool within a command, wherever FindTool finds that. A package's
// script is spelt out as `sh -c`, since words can be added to one but none taken from it. Nothing
// if there is no tool or the edit fails.
std::optional<std::vector<std::string>> RewriteToolCommand(Launch launch, const ToolEdit& edit);

}  // namespace faultline::runner
