// Reads and edits docstrings, whose `>>>` examples are doctests.
#pragma once

#include <string_view>
#include "runner/syntax/outline.h"

namespace faultline::runner::python {

// Adds the docstrings of a definition, and of the definitions within it.
void AddDocstrings(const Node& statement, std::string_view content, Outline& outline);
void AddModuleDocstring(const Node& module, std::string_view content, Outline& outline);

// Implements InlineTestRules::write_doc.
TextEdit WriteDocstring(std::string_view content, const DocComment& target, const DocComment& donor,
                        bool same_prose);

}  // namespace faultline::runner::python
