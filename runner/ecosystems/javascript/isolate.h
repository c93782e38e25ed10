#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "common/status.h"
#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::javascript {

// As Language::isolate. `tests` are titles joined by " > ". It takes out the cases that cannot be
// one of them, and then the imports and top-level declarations that only those cases use.
absl::StatusOr<std::string> IsolateTests(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests);

}  // namespace faultline::runner::javascript
