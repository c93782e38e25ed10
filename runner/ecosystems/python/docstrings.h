// Reads and edits docstrings, whose `>>>` examples are doctests.
#pragma once

#include <string_view>
#include "runner/syntax/outline.h"

namespace faultline::runner::python {

// Adds to `outline` the docstring of a function or class, and those of the definitions within it.
void AddDocstrings(const Node& statement, std::string_view content, Outline& outline);
void AddModuleDocstring(const Node& module, std::string_view content, Outline& outline);

// Implements InlineTestRules::write_doc. Returns the edit of `content` that gives the docstring
// `target` the examples of `donor`, and keeps its prose. `same_prose` says that both docstrings
// have the same prose, so the donor's text can be copied whole.
TextEdit WriteDocstring(std::string_view content, const DocComment& target, const DocComment& donor,
                        bool same_prose);

}  // namespace faultline::runner::python
