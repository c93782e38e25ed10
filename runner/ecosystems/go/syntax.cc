#include "runner/ecosystems/go/syntax.h"

#include <re2/re2.h>
#include "runner/syntax/mutators.h"

extern "C" {
const TSLanguage* tree_sitter_go();
}

namespace faultline::runner::go {
namespace {

// Finds the Test and Fuzz functions. TestMain, which takes a *testing.M, is not a test.
std::vector<TestCase> FindTestCases(const Node& root) {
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

std::string_view VariableDefinedBy(const Node& node) {
  return node.type == "var_spec" ? node.Field("name").text : "";
}

// Returns true for a literal that must not be mutated. A changed case label or map key may
// duplicate another one, which would not compile.
bool LiteralMustStay(const Node& value) {
  const Node& holder = *value.parent;
  return holder.type == "expression_case" ||
         (holder.type == "keyed_element" && &value == &holder.Part(0));
}

}  // namespace

const Language& Go() {
  static const MutationRules kMutation = {
      .operations = {"binary_expression", "assignment_statement"},
      .numbers = {"int_literal", "float_literal"},
      .skipped = {"import_declaration", "type_declaration"},
      .literal_must_stay = LiteralMustStay,
  };
  static const Language kLanguage = {
      .name = "go",
      .extensions = {"go"},
      .grammar = tree_sitter_go,
      .test_cases = FindTestCases,
      .variable_defined_by = VariableDefinedBy,
      .mutation = &kMutation,
  };
  return kLanguage;
}

}  // namespace faultline::runner::go
