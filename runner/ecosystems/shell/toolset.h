// The test tools, build steps and error messages of shell scripts.
#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::shell {

const Toolset& Tools();

// Returns an undefined variable, function or parameter that a failed shell test used without
// getting an error. This is MessagePatterns::find_silent_missing_name for shell scripts.
std::optional<MissingName> FindUndefinedName(const FailureSite& failure, const TreeView& tree);

}  // namespace faultline::runner::shell
