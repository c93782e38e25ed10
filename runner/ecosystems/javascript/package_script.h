#pragma once

#include <optional>
#include <string>

#include "runner/tools/narrowing.h"

namespace faultline::runner::javascript {

// The script of a package.json that a command such as `npm test -- ARGS` runs.
//
// Nothing unless the command runs exactly one script that is in the tree. Steps over the package
// manager where it merely starts a program, as in `yarn jest`.
std::optional<PackageScript> FindPackageScript(Launch& launch);

}  // namespace faultline::runner::javascript
