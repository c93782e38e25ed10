// Removes all but the named tests from a JavaScript module.
#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "common/status.h"
#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::javascript {

// Implements Language::isolate. Each of `tests` is a list of titles joined by " > ". Removes the
// cases that cannot match any of them, and the imports and top-level declarations that only those
// cases use.
absl::StatusOr<std::string> IsolateTests(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests);

}  // namespace faultline::runner::javascript
