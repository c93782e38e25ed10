// Reads and edits docstrings, whose `>>>` examples are doctests.
#pragma once

#include <string_view>
#include "runner/syntax/outline.h"

namespace faultline::runner::python {

// Adds to `outline` the docstring of a function or class, and those of the definitions within it.
void AddDocstrings(const Node& statement, std::string_view content, Outline& outline);
void AddModuleDocstring(const Node& module, std::string_view content, Outline& outline);

// Implements InlineTestRules::write_doc, which copies doctests from one version of a file to
// another. Returns the edit of `content` that replaces the examples in the docstring `target` with
// those of the docstring `donor`, and keeps the target's prose. `same_prose` says that both
// docstrings have the same prose, so the donor's text can be copied whole.
TextEdit WriteDocstring(std::string_view content, const DocComment& target, const DocComment& donor,
                        bool same_prose);

}  // namespace faultline::runner::python
