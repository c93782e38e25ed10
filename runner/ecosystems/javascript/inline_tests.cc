#include "runner/ecosystems/javascript/inline_tests.h"

#include <string>
#include <utility>
#include <vector>
#include "common/text.h"

namespace faultline::runner::javascript {
namespace {

constexpr std::string_view kVitestFlag = "import.meta.vitest";

bool IsVitestBlock(const Node& statement) {
  return statement.type == "if_statement" && !statement.broken &&
         !statement.Field("alternative").exists() &&
         statement.Field("condition").Part(0).text == kVitestFlag;
}

std::vector<std::string> NamesImportedBy(const Node& statement) {
  std::vector<std::string> names;
  for (const Node& node : statement.Child("import_clause").Subtree()) {
    // `import {a as b}` binds only `b`.
    const bool is_renamed = node.field == "name" && node.parent->Field("alias").exists();
    if (node.type == "identifier" && !is_renamed) names.emplace_back(node.text);
  }
  return names;
}

Outline OutlineModule(const Node& module, std::string_view /*content*/) {
  Outline outline;
  for (const Node* statement : module.children) {
    outline.items.push_back(
        {.name = outline.UniqueName("", std::string(FirstLine(statement->text))),
         .text = statement->text,
         .node = statement,
         .is_test = IsVitestBlock(*statement),
         .imported = NamesImportedBy(*statement)});
  }
  return outline;
}

}  // namespace

const InlineTestRules& InlineTests() {
  static const InlineTestRules kRules = {.hints = {kVitestFlag}, .outline = OutlineModule};
  return kRules;
}

}  // namespace faultline::runner::javascript
