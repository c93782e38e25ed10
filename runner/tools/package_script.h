#pragma once

#include <optional>
#include <string>

#include "runner/tools/tool.h"

namespace faultline::runner {

// The script of a package.json that a command such as `npm test -- ARGS` runs.
struct PackageScript {
  std::string name;
  // With the command's arguments at its end.
  std::string text;
  // From the package's folder.
  TreeView tree;
};

// Nothing unless the command runs exactly one script that is in the tree. Steps over the package
// manager where it merely starts a program, as in `yarn jest`.
std::optional<PackageScript> FindPackageScript(Launch& launch);

// Has the package manager run `text` in the script's place, with all else as it would be: its
// variables, and the scripts before and after.
void SubstituteScript(Launch& launch, const PackageScript& script, const std::string& text);

}  // namespace faultline::runner
