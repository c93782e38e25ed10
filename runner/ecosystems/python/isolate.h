#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "common/status.h"
#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::python {

// As Language::isolate. What only the other tests use, such as an imported name, is allowed to fail
// as the module loads. Bad input if the module cannot be parsed or lacks one of the tests.
absl::StatusOr<std::string> IsolateTests(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests);

}  // namespace faultline::runner::python
