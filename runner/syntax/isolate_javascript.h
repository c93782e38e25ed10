#pragma once

#include <string>
#include <vector>

#include "runner/syntax/syntax_tree.h"
#include "runner/syntax/text_edits.h"

namespace faultline::runner {

// Takes out the cases that cannot be one of `tests`, which are titles joined by " > ", and then the
// imports and top-level declarations that only those cases use. All else stays on its line.
std::vector<TextEdit> CutDownJavaScript(const Node& root, const std::vector<std::string>& tests);

}  // namespace faultline::runner
