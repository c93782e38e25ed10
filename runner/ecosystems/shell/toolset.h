#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::shell {

const Toolset& Tools();

// Its parts.
std::optional<MissingName> FindUndefinedName(const FailureSite& failure, const TreeView& tree);

}  // namespace faultline::runner::shell
