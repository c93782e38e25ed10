#include "runner/ecosystems/python/inline_tests.h"

#include <fmt/core.h>
#include <algorithm>
#include <set>
#include <vector>
#include "common/text.h"
#include "runner/ecosystems/python/docstrings.h"
#include "runner/ecosystems/python/names.h"

namespace faultline::runner::python {
namespace {

using Statements = std::set<const Node*>;

std::string DefinedName(const Node& statement) {
  return std::string(DefinitionOf(statement).Field("name").text);
}

// Returns true if the definition has an `assert`, or a call such as `self.assertEqual`.
bool ChecksSomething(const Node& definition) {
  return std::ranges::any_of(definition.Subtree(), [](const Node& node) {
    const Node& callee = node.type == "call" ? node.Field("function") : Node::None();
    const std::string_view name =
        callee.type == "attribute" ? callee.Field("attribute").text : callee.text;
    return node.type == "assert_statement" || name.starts_with("assert") ||
           IsOneOf(name, {"raises", "warns"});
  });
}

bool ReturnsAValue(const Node& node) {
  if (node.type == "return_statement") return node.Part(0).exists();
  return std::ranges::any_of(node.children, [](const Node* child) {
    return child->type != "function_definition" && ReturnsAValue(*child);
  });
}

// Returns true for a function that is really a test, since production code may also have names such
// as `test_connection(host)`. A real test checks something, returns nothing, and takes only
// parameters that pytest can provide.
bool IsInlineTestFunction(const Node& statement, bool uses_pytest) {
  const Node& function = DefinitionOf(statement);
  const auto is_builtin_fixture = [](const Node* parameter) {
    const Node& name = parameter->type == "identifier" ? *parameter : parameter->Part(0);
    return IsOneOf(name.text, {"tmp_path", "tmpdir", "monkeypatch", "capsys", "capfd", "caplog",
                               "recwarn", "mocker"});
  };
  return IsTestFunction(statement) && ChecksSomething(function) &&
         !ReturnsAValue(function.Field("body")) &&
         (uses_pytest ||
          std::ranges::all_of(function.Field("parameters").Parts(), is_builtin_fixture));
}

bool IsInlineTestClass(const Node& statement) {
  const Node& definition = DefinitionOf(statement);
  if (definition.type != "class_definition") return false;
  const std::vector<const Node*> members = definition.Field("body").Parts();
  const bool has_test =
      std::ranges::any_of(members, [](const Node* member) { return IsTestFunction(*member); });
  if (Contains(definition.Field("superclasses").text, "TestCase")) return has_test;
  // pytest does not collect a class that has a constructor.
  return has_test && DefinedName(statement).starts_with("Test") && ChecksSomething(definition) &&
         std::ranges::none_of(
             members, [](const Node* member) { return DefinedName(*member) == "__init__"; });
}

bool IsMainBlock(const Node& statement) {
  return statement.type == "if_statement" &&
         Contains(statement.Field("condition").text, "__main__");
}

// Returns true for an `if __name__ == "__main__":` block that only runs tests.
bool OnlyRunsTests(const Node& statement, const Names& tests) {
  if (!IsMainBlock(statement) || statement.Field("alternative").exists()) return false;
  bool runs_tests = false;
  for (const Node* line : statement.Field("consequence").Parts()) {
    const Names used = NamesUsedBy(*line);
    const bool runs = std::ranges::any_of(used, [&](const std::string& name) {
      return tests.contains(name) || IsOneOf(name, {"unittest", "pytest", "doctest", "testmod"});
    });
    if (!runs && ImportedParts(*line).empty() && !used.contains("print")) return false;
    runs_tests |= runs;
  }
  return runs_tests;
}

Names NamesUsedByAll(const std::vector<const Node*>& statements, const auto& chosen) {
  Names names;
  for (const Node* statement : statements) {
    if (chosen(statement)) names.merge(NamesUsedBy(*statement));
  }
  return names;
}

Statements FindInlineTests(const Node& module) {
  const std::vector<const Node*> statements = module.Parts();
  const bool uses_pytest =
      Contains(module.text, "import pytest") || Contains(module.text, "from hypothesis");
  Statements tests;
  Names test_names;
  for (const Node* statement : statements) {
    if (statement->broken) continue;
    if (IsInlineTestFunction(*statement, uses_pytest) || IsInlineTestClass(*statement)) {
      tests.insert(statement);
      test_names.insert(DefinedName(*statement));
    }
  }
  // A fixture counts as test code only if a test in this module uses it. Otherwise the module is
  // taken to be a pytest plugin, and the fixture counts as its source.
  const Names in_tests =
      NamesUsedByAll(statements, [&](const Node* statement) { return tests.contains(statement); });
  for (const Node* statement : statements) {
    const bool is_own_fixture = IsFixture(*statement) && in_tests.contains(DefinedName(*statement));
    if (is_own_fixture || OnlyRunsTests(*statement, test_names)) tests.insert(statement);
  }
  // A function or class that non-test code uses is not a test after all. A fixture still counts as
  // test code, because the non-test code may only be using a variable of the same name.
  const Names in_source =
      NamesUsedByAll(statements, [&](const Node* statement) { return !tests.contains(statement); });
  std::erase_if(tests, [&](const Node* test) {
    return !IsFixture(*test) && in_source.contains(DefinedName(*test));
  });
  return tests;
}

// Returns true for an import of a test tool, or of a standard module that tests often use.
bool ImportsTestSupport(const Node& statement, const Node& part) {
  const Node& from = statement.Field("module_name");
  const std::string_view module = from.exists() ? from.text : part.Part(0).text;
  return IsOneOf(module.substr(0, module.find('.')),
                 {"pytest", "unittest", "hypothesis", "mock", "collections", "datetime", "decimal",
                  "fractions", "io", "json", "math", "os", "pathlib", "re", "sys", "tempfile"});
}

// Returns true if the tests use a public function or class of this module, and nothing imported
// except test support. The module then holds the code under test, so it is not just a file of
// tests.
bool TestsOwnDefinitions(const Node& module, const Statements& tests) {
  const std::vector<const Node*> statements = module.Parts();
  const Names used =
      NamesUsedByAll(statements, [&](const Node* statement) { return tests.contains(statement); });
  bool uses_own = false;
  for (const Node* statement : statements) {
    for (const Node* part : ImportedParts(*statement)) {
      if (used.contains(NameImportedBy(*part)) && !ImportsTestSupport(*statement, *part))
        return false;
    }
    const std::string name = DefinedName(*statement);
    uses_own |= DefinitionOf(*statement).type.ends_with("_definition") &&
                !tests.contains(statement) && !name.starts_with('_') && used.contains(name);
  }
  return uses_own;
}

Outline OutlineModule(const Node& module, std::string_view content) {
  const Statements tests = FindInlineTests(module);
  Outline outline;
  AddModuleDocstring(module, content, outline);
  for (const Node* statement : module.children) {
    const Node& definition = DefinitionOf(*statement);
    const std::string name = definition.type.ends_with("_definition")
                                 ? DefinedName(*statement)
                                 : std::string(FirstLine(statement->text));
    OutlineItem item = {
        .text = statement->text, .node = statement, .is_test = tests.contains(statement)};
    if (!item.is_test) {
      item.name = outline.UniqueName("", name);
      for (const Node* part : ImportedParts(*statement))
        item.imported.push_back(NameImportedBy(*part));
      AddDocstrings(*statement, content, outline);
    }
    outline.items.push_back(std::move(item));
  }
  outline.may_be_test_module =
      !TestsOwnDefinitions(module, tests) &&
      std::ranges::all_of(outline.docs, [](const DocComment& doc) { return doc.examples.empty(); });
  return outline;
}

}  // namespace

const InlineTestRules& InlineTests() {
  static const InlineTestRules kRules = {
      .hints = {">>>", "def test"}, .outline = OutlineModule, .write_doc = WriteDocstring};
  return kRules;
}

}  // namespace faultline::runner::python
