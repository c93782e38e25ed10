#include "runner/syntax/test_cases.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <map>
#include <set>

#include "runner/syntax/python_names.h"
#include "runner/syntax/rust_items.h"

namespace faultline::runner {
namespace {

// A Python class, with what it inherits from others in its module.
struct PythonClass {
  // It derives from a class of another module, which may be unittest's TestCase.
  bool has_foreign_base = false;
  std::vector<TestCase> cases;
};

using PythonClasses = std::map<std::string_view, PythonClass>;

void Inherit(const Node& definition, const PythonClasses& known, PythonClass& heir) {
  std::set<std::string> taken;
  for (const Node* member : definition.Field("body").Parts()) {
    for (const std::string& name : NamesBoundBy(*member)) taken.insert(name);
  }
  for (const Node* base : definition.Field("superclasses").Parts()) {
    const auto found = known.find(base->text);
    if (found == known.end()) {
      heir.has_foreign_base |=
          base->type != "keyword_argument" && !IsOneOf(base->text, {"object", "ABC", "abc.ABC"});
      continue;
    }
    heir.has_foreign_base |= found->second.has_foreign_base;
    for (const TestCase& test : found->second.cases) {
      if (taken.insert(test.names.front()).second) heir.cases.push_back(test);
    }
  }
}

std::vector<TestCase> PythonCasesIn(const Node& scope, PythonClasses& known) {
  std::vector<TestCase> cases;
  for (const Node* statement : scope.Parts()) {
    const Node& definition = DefinitionOf(*statement);
    const std::string_view name = definition.Field("name").text;
    if (IsTestFunction(*statement)) cases.push_back({{std::string(name)}, {statement}});
    if (definition.type != "class_definition") continue;

    PythonClass suite = {.cases = PythonCasesIn(definition.Field("body"), known)};
    Inherit(definition, known, suite);
    if (suite.has_foreign_base || name.starts_with("Test")) {
      for (TestCase test : suite.cases) {
        test.names.emplace(test.names.begin(), name);
        std::ranges::copy_if(statement->children, std::back_inserter(test.nodes),
                             [](const Node* child) { return child->type == "decorator"; });
        cases.push_back(std::move(test));
      }
    }
    known[name] = std::move(suite);
  }
  return cases;
}

void AddRustCases(const Node& scope, const std::vector<std::string>& modules,
                  std::vector<TestCase>& cases) {
  // The index of the first child that belongs to the item.
  std::size_t next = 0;
  for (const RustItem& item : RustItemsOf(scope)) {
    TestCase test = {modules};
    test.names.emplace_back(item.node->Field("name").text);
    do {
      test.nodes.push_back(scope.children[next++]);
    } while (test.nodes.back() != item.node);

    if (item.node->type == "mod_item") AddRustCases(item.node->Field("body"), test.names, cases);
    if (item.expands) test.names.back() += kComputed;
    if (item.test_case) cases.push_back(std::move(test));
  }
}

}  // namespace

std::vector<TestCase> PythonTestCases(const Node& root) {
  PythonClasses known;
  return PythonCasesIn(root, known);
}

std::vector<TestCase> GoTestCases(const Node& root) {
  static const RE2 pattern(R"((Test|Fuzz)(\P{Ll}.*)?)");
  std::vector<TestCase> cases;
  for (const Node* function : root.children) {
    const std::string name(function->Field("name").text);
    if (function->type == "function_declaration" && RE2::FullMatch(name, pattern) &&
        !function->Field("parameters").text.ends_with(".M)")) {
      cases.push_back({{name}, {function}});
    }
  }
  return cases;
}

std::vector<TestCase> RustTestCases(const Node& root) {
  std::vector<TestCase> cases;
  AddRustCases(root, {}, cases);
  return cases;
}

std::vector<TestCase> GoogleTestCases(const Node& root) {
  std::vector<TestCase> cases;
  for (const Node& node : root.Subtree()) {
    if (node.type != "function_definition") continue;
    const Node& head = node.Field("declarator");
    const std::string_view macro = head.Field("declarator").text;
    std::string suite(head.Field("parameters").Part(0).text);
    std::string name(head.Field("parameters").Part(1).text);

    if (macro == "TEST_P") {
      name += fmt::format("/{}", kComputed);
    } else if (macro == "TYPED_TEST" || macro == "TYPED_TEST_P") {
      suite += fmt::format("/{}", kComputed);
    } else if (macro != "TEST" && macro != "TEST_F") {
      continue;
    }
    if (macro.ends_with("_P")) suite.insert(0, kComputed);
    cases.push_back({{suite, name}, {&node}});
  }
  return cases;
}

}  // namespace faultline::runner
