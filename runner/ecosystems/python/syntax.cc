#include "runner/ecosystems/python/syntax.h"

#include "runner/ecosystems/python/inline_tests.h"
#include "runner/ecosystems/python/isolate.h"
#include "runner/ecosystems/python/test_cases.h"
#include "runner/syntax/mutators.h"

extern "C" {
const TSLanguage* tree_sitter_python();
}

namespace faultline::runner::python {
namespace {

std::string_view VariableDefinedBy(const Node& node) {
  return node.type == "assignment" ? node.Field("left").text : "";
}

}  // namespace

const Language& Python() {
  static const MutationRules kMutation = {
      .swaps = {{"logic", "and", "or"},
                {"membership", "in", "not in"},
                {"boolean", "True", "False"}},
      .operations = {"comparison_operator", "binary_operator", "boolean_operator",
                     "augmented_assignment"},
      .numbers = {"integer", "float"},
      .sequences = {"list", "tuple", "list_comprehension"},
      .skipped = {"import_statement", "type_alias_statement"},
  };
  static const Language kLanguage = {
      .name = "python",
      .extensions = {"py"},
      .grammar = tree_sitter_python,
      .test_cases = FindTestCases,
      .variable_defined_by = VariableDefinedBy,
      .isolate = IsolateTests,
      .inline_tests = &InlineTests(),
      .mutation = &kMutation,
  };
  return kLanguage;
}

}  // namespace faultline::runner::python
