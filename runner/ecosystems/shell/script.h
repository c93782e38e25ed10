// Reading shell scripts and bats files line by line, since no grammar reads the latter.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/tree_view.h"

namespace faultline::runner::shell {

// By its extension or its first line.
bool IsScript(const fs::path& path, std::string_view content);

// Whether quoted text in the line is code, as after `sh -c`.
bool RunsAString(std::string_view line);

// The lines without comments and without text in which the shell expands nothing. A variable in
// arithmetic gets a dollar sign. Each line keeps its index.
std::vector<std::string> CodeLines(std::string_view content);

// The contents of the project's files that the script loads, at any depth. Where a path is computed
// and cannot be told, these are all the scripts of the tree. `script` is absolute.
std::vector<std::string> LoadedScripts(const TreeView& tree, const fs::path& script);

}  // namespace faultline::runner::shell
