// Line-based helpers for shell scripts and bats files. No tree-sitter grammar parses bats.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/tree_view.h"

namespace faultline::runner::shell {

// Returns true if the extension or the `#!` line shows a shell script.
bool IsScript(const fs::path& path, std::string_view content);

// Returns true if the line executes quoted text, as with `sh -c` or `eval`.
bool RunsAString(std::string_view line);

// Returns the script's lines, edited so that each `$name` in them is a real use of a variable.
// Removes comments, escapes, quoted here-documents, and single-quoted strings that hold a `$`
// (unless the line executes them). Variables in arithmetic get a dollar sign: `((n + 1))` becomes
// `(($n + 1))`.
std::vector<std::string> CodeLines(std::string_view content);

// Returns the contents of the project's files that the script loads, directly or indirectly. If a
// loaded path is computed and cannot be resolved, returns all scripts in the tree. `script` is
// absolute.
std::vector<std::string> LoadedScripts(const TreeView& tree, const fs::path& script);

}  // namespace faultline::runner::shell
