#include "runner/ecosystems/rust/inline_tests.h"

#include <fmt/core.h>
#include <algorithm>
#include <string>
#include <vector>
#include "runner/ecosystems/rust/doc_comments.h"
#include "runner/ecosystems/rust/items.h"

namespace faultline::runner::rust {
namespace {

std::string NameOfItem(const Node& item) {
  if (item.type == "impl_item") {
    return fmt::format("impl {} for {}", item.Field("trait").text, item.Field("type").text);
  }
  const Node& name = item.Field("name");
  return fmt::format("{} {}", item.type, name.exists() ? name.text : item.text);
}

// Adds the doc comments of a struct's fields or an enum's variants.
void AddMemberDocs(const Node& body, const std::string& owner, std::string_view content,
                   Outline& outline) {
  if (!body.Is({"field_declaration_list", "enum_variant_list"})) return;
  for (const RustItem& member : RustItemsOf(body)) {
    const Node& name = member.node->Field("name");
    if (name.exists())
      AddOuterDoc(member, fmt::format("{}/{}", owner, name.text), content, outline);
  }
}

// Adds the items of a file, module, trait or `impl` block to the outline, which lists a file's
// parts and marks those that are tests. Also adds their doc comments, which may hold doctests.
void AddScope(const Node& body, const std::string& scope, std::string_view content,
              Outline& outline) {
  const std::vector<RustItem> items = RustItemsOf(body);
  if (!std::ranges::all_of(items, &RustItem::test_only)) AddInnerDoc(body, scope, content, outline);
  for (const RustItem& item : items) {
    const Node& inner = item.node->Field("body");
    const bool opens_scope = !item.test_only && inner.type == "declaration_list";
    // The text of an item that contains other items is only its header. Those items are added
    // below.
    const std::size_t end = opens_scope ? inner.begin : item.node->end();
    const bool is_test = item.test_only && !item.node->Is({"{", "}"});
    // Names need numbering because one type may have several `impl` blocks.
    const std::string name = is_test ? "" : outline.UniqueName(scope, NameOfItem(*item.node));
    outline.items.push_back({.scope = scope,
                             .name = name,
                             .text = content.substr(item.begin, end - item.begin),
                             .is_test = is_test});
    if (is_test || !item.node->named || item.node->IsComment()) continue;

    const std::string path = fmt::format("{}/{}", scope, name);
    AddOuterDoc(item, path, content, outline);
    AddMemberDocs(inner, path, content, outline);
    if (opens_scope) AddScope(inner, path, content, outline);
  }
}

Outline OutlineFile(const Node& root, std::string_view content) {
  Outline outline;
  AddScope(root, "", content, outline);
  return outline;
}

}  // namespace

const InlineTestRules& InlineTests() {
  static const InlineTestRules kRules = {.hints = {"test", "bench", "quickcheck", "```", "~~~"},
                                         .is_customary = true,
                                         .outline = OutlineFile,
                                         .write_doc = WriteDocComment};
  return kRules;
}

}  // namespace faultline::runner::rust
