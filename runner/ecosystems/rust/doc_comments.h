// Reads and edits doc comments, whose code blocks are doctests.
#pragma once

#include <string>
#include <string_view>
#include "runner/ecosystems/rust/items.h"
#include "runner/syntax/outline.h"

namespace faultline::runner::rust {

// Adds the `///` comment of an item.
void AddOuterDoc(const RustItem& item, const std::string& owner, std::string_view content,
                 Outline& outline);
// Adds the `//!` comment of a file, or of a module's body.
void AddInnerDoc(const Node& scope, const std::string& owner, std::string_view content,
                 Outline& outline);

// Implements InlineTestRules::write_doc.
TextEdit WriteDocComment(std::string_view content, const DocComment& target,
                         const DocComment& donor, bool same_prose);

}  // namespace faultline::runner::rust
