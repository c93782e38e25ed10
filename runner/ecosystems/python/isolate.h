// Removes all but the named tests from a Python module.
#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "common/status.h"
#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::python {

// Implements Language::isolate: returns the module's text with all tests except `tests` removed.
// Code that only the removed tests use, such as an import, is wrapped so that an error in it cannot
// stop the module from loading. Returns InvalidArgument if the module cannot be parsed or lacks a
// named test.
absl::StatusOr<std::string> IsolateTests(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests);

}  // namespace faultline::runner::python
