#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/tools/tool.h"

namespace faultline::runner {

// Changes a command that starts at its test tool. False if it cannot.
using ToolEdit = std::function<bool(Launch& launch)>;

// Applies `edit` to the test tool within a command, wherever Instrument finds that. A package's
// script is spelt out as `sh -c`, since words can be added to one but none taken from it. Nothing
// if there is no tool or the edit fails.
std::optional<std::vector<std::string>> RewriteToolCommand(Launch launch, const ToolEdit& edit);

}  // namespace faultline::runner
