#include "runner/ecosystems/javascript/isolate.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "common/text.h"
#include "runner/ecosystems/javascript/test_cases.h"
#include "runner/syntax/text_edits.h"

namespace faultline::runner::javascript {
namespace {

using Nodes = std::set<const Node*>;
using Mentions = std::multiset<std::string_view>;

// Returns every identifier under `top`, except those inside `skipped`.
Mentions MentionsIn(const Node& top, const Nodes& skipped = {}) {
  Mentions names;
  for (const Node* node = &top; node < &top + top.size;) {
    const bool skip = skipped.contains(node);
    const bool is_name = Contains(node->type, "identifier") && node->type != "property_identifier";
    if (is_name && !skip) names.insert(node->text);
    node += skip ? node->size : 1;
  }
  return names;
}

// Returns the cases that are not among `tests`. A case whose title is partly computed at run time
// might be one of them, so it is not returned.
Nodes OtherCases(const Node& root, const std::vector<std::string>& tests) {
  Nodes others;
  for (const TestCase& test : FindTestCases(root)) {
    const std::string& title = test.names.back();
    const auto has_title = [&](const std::string& wanted) { return Contains(wanted, title); };
    if (!Contains(title, kRuntimeNamePart) && std::ranges::none_of(tests, has_title)) {
      others.insert(test.nodes.back());
    }
  }
  return others;
}

// Returns each default, namespace or named import of a statement.
std::vector<const Node*> ImportsOf(const Node& statement) {
  std::vector<const Node*> imports;
  for (const Node* part : statement.Child("import_clause").Parts()) {
    const auto inner = part->type == "named_imports" ? part->Parts() : std::vector{part};
    imports.insert(imports.end(), inner.begin(), inner.end());
  }
  return imports;
}

// Returns the module's imports and declarations, with the names that each binds.
std::map<const Node*, Mentions> BindingsOf(const Node& root) {
  std::map<const Node*, Mentions> bindings;
  for (const Node* statement : root.Parts()) {
    for (const Node* import : ImportsOf(*statement)) bindings[import] = MentionsIn(*import);
    if (statement->Is({"function_declaration", "class_declaration"})) {
      bindings[statement] = MentionsIn(statement->Field("name"));
    } else if (statement->Is({"lexical_declaration", "variable_declaration"})) {
      for (const Node* part : statement->Parts()) {
        bindings[statement].merge(MentionsIn(part->Field("name")));
      }
    }
  }
  return bindings;
}

// Returns the bindings that only `cases` use, directly or indirectly. A binding that nothing uses
// is kept, since it may exist for a side effect.
Nodes UsedOnlyBy(const Nodes& cases, const Node& root) {
  const std::map<const Node*, Mentions> bindings = BindingsOf(root);
  const Mentions everywhere = MentionsIn(root);
  Nodes unused;
  for (const auto& binding : bindings) {
    const Mentions own = MentionsIn(*binding.first);
    const auto named_elsewhere = [&](std::string_view name) {
      return everywhere.count(name) > own.count(name);
    };
    if (std::ranges::any_of(binding.second, named_elsewhere)) unused.insert(binding.first);
  }

  // So far, `unused` has every binding that something uses. Repeatedly take out those that the
  // remaining code mentions. What is left is used only by code that will be removed.
  for (bool more = true; more;) {
    Nodes gone = cases;
    gone.insert(unused.begin(), unused.end());
    const Mentions needed = MentionsIn(root, gone);
    more = 0 < std::erase_if(unused, [&](const Node* node) {
             return std::ranges::any_of(
                 bindings.at(node), [&](std::string_view name) { return needed.contains(name); });
           });
  }
  return unused;
}

// The replacement keeps the node's line breaks, so that later lines keep their numbers.
TextEdit Replace(const Node& node, const std::string& text) {
  return {node.begin, node.end(), text + std::string(std::ranges::count(node.text, '\n'), '\n')};
}

// Removes the unused names, and their commas, from `import {a, b}`. Other unused parts of the
// statement can stay: only a named import fails on its own when the module lacks that export.
void CutImports(const Node& statement, const Nodes& unused, std::vector<TextEdit>& edits) {
  bool cutting = false;
  for (const Node* part : statement.Child("import_clause").Child("named_imports").children) {
    if (part->IsComment()) continue;
    cutting = unused.contains(part) || (cutting && part->type == ",");
    if (cutting) edits.push_back(Replace(*part, ""));
  }
}

std::vector<TextEdit> CutDown(const Node& root, const std::vector<std::string>& tests) {
  const Nodes cases = OtherCases(root, tests);
  const Nodes unused = UsedOnlyBy(cases, root);
  const auto is_unused = [&](const Node* node) { return unused.contains(node); };

  std::vector<TextEdit> edits;
  for (const Node* statement : root.Parts()) {
    const std::vector<const Node*> imports = ImportsOf(*statement);
    if (is_unused(statement) || (!imports.empty() && std::ranges::all_of(imports, is_unused))) {
      edits.push_back(Replace(*statement, ";"));
      continue;
    }
    CutImports(*statement, unused, edits);
    for (const Node& node : statement->Subtree()) {
      if (cases.contains(&node)) edits.push_back(Replace(node, "void 0"));
    }
  }
  return edits;
}

}  // namespace

absl::StatusOr<std::string> IsolateTests(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests) {
  const std::optional<SyntaxTree> tree = SyntaxTree::Parse(grammar, content);
  // The project's compiler may accept syntax that the grammar does not, so keep the file whole.
  if (!tree || tree->root().broken) return std::string(content);
  return ApplyTextEdits(content, CutDown(tree->root(), tests));
}

}  // namespace faultline::runner::javascript
