#include "runner/ecosystems/python/test_cases.h"

#include <map>
#include <set>
#include "runner/ecosystems/python/names.h"

namespace faultline::runner::python {
namespace {

// A Python class, with the cases that it inherits from other classes in its module.
struct PythonClass {
  // True if it derives from a class of another module, which may be unittest's TestCase.
  bool has_foreign_base = false;
  std::vector<TestCase> cases;
};

using PythonClasses = std::map<std::string_view, PythonClass>;

// Adds to `derived` the cases of its base classes, except those that it overrides. `known` holds
// the classes that the module has defined so far.
void Inherit(const Node& definition, const PythonClasses& known, PythonClass& derived) {
  std::set<std::string> taken;
  for (const Node* member : definition.Field("body").Parts()) {
    for (const std::string& name : NamesBoundBy(*member)) taken.insert(name);
  }
  for (const Node* base : definition.Field("superclasses").Parts()) {
    const auto found = known.find(base->text);
    if (found == known.end()) {
      derived.has_foreign_base |=
          base->type != "keyword_argument" && !IsOneOf(base->text, {"object", "ABC", "abc.ABC"});
      continue;
    }
    derived.has_foreign_base |= found->second.has_foreign_base;
    for (const TestCase& test : found->second.cases) {
      if (taken.insert(test.names.front()).second) derived.cases.push_back(test);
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
    // unittest runs the subclasses of TestCase, and pytest also runs classes named Test*. Any other
    // class only passes its cases on to its subclasses.
    if (suite.has_foreign_base || name.starts_with("Test")) {
      for (TestCase test : suite.cases) {
        test.names.emplace(test.names.begin(), name);
        // A decorator on the class may parameterise its cases, so it counts as part of each.
        std::ranges::copy_if(statement->children, std::back_inserter(test.nodes),
                             [](const Node* child) { return child->type == "decorator"; });
        cases.push_back(std::move(test));
      }
    }
    known[name] = std::move(suite);
  }
  return cases;
}

}  // namespace

std::vector<TestCase> FindTestCases(const Node& root) {
  PythonClasses known;
  return PythonCasesIn(root, known);
}

}  // namespace faultline::runner::python
