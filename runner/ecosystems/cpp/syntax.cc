#include "runner/ecosystems/cpp/syntax.h"

#include <fmt/core.h>
#include "common/text.h"
#include "runner/syntax/mutators.h"

extern "C" {
const TSLanguage* tree_sitter_c();
const TSLanguage* tree_sitter_cpp();
}

namespace faultline::runner::cpp {
namespace {

std::vector<TestCase> GoogleTestCases(const Node& root) {
  std::vector<TestCase> cases;
  for (const Node& node : root.Subtree()) {
    if (node.type != "function_definition") continue;
    const Node& head = node.Field("declarator");
    const std::string_view macro = head.Field("declarator").text;
    std::string suite(head.Field("parameters").Part(0).text);
    std::string name(head.Field("parameters").Part(1).text);

    // GoogleTest extends the names of parameterised and typed tests at run time, as in
    // "Prefix/Suite.Name/0" and "Suite/0.Name". kRuntimeNamePart stands for those parts.
    if (macro == "TEST_P") {
      name += fmt::format("/{}", kRuntimeNamePart);
    } else if (macro == "TYPED_TEST" || macro == "TYPED_TEST_P") {
      suite += fmt::format("/{}", kRuntimeNamePart);
    } else if (macro != "TEST" && macro != "TEST_F") {
      continue;
    }
    if (macro.ends_with("_P")) suite.insert(0, kRuntimeNamePart);
    cases.push_back({{suite, name}, {&node}});
  }
  return cases;
}

std::string_view VariableDefinedBy(const Node& node) {
  if (node.type != "init_declarator") return "";
  const Node* name = &node;
  while (name->Field("declarator").exists()) name = &name->Field("declarator");
  return name->text;
}

// Returns true for an array size or a preprocessor condition.
bool IsCompileTimeConstant(const Node& node) {
  return (node.field == "size" && node.parent->type.ends_with("array_declarator")) ||
         (node.field == "condition" && node.parent->type.starts_with("preproc_"));
}

// Returns true if mutating the literal might not compile. A mutated case label may duplicate
// another label, and a pure virtual function needs its `= 0`.
bool LiteralMustStay(const Node& value) {
  const Node& holder = *value.parent;
  return holder.Is({"case_statement", "enumerator", "subscript_designator"}) ||
         (holder.type == "field_declaration" && Contains(holder.Field("declarator").text, "("));
}

const MutationRules& Mutations() {
  static const MutationRules kRules = {
      .swaps = {{"logic", "and", "or"}, {"boolean", "TRUE", "FALSE"}},
      .operations = {"binary_expression", "assignment_expression"},
      .numbers = {"number_literal"},
      .skipped = {"template_argument_list", "template_parameter_list", "requires_clause",
                  "bitfield_clause", "attribute_specifier", "attribute_declaration",
                  "alignas_qualifier", "static_assert_declaration", "pure_virtual_clause"},
      .is_skipped = IsCompileTimeConstant,
      .literal_must_stay = LiteralMustStay,
  };
  return kRules;
}

}  // namespace

const Language& C() {
  static const Language kLanguage = {
      .name = "c",
      .extensions = {"c"},
      .grammar = tree_sitter_c,
      .mutation = &Mutations(),
  };
  return kLanguage;
}

const Language& Cpp() {
  static const Language kLanguage = {
      .name = "cpp",
      .extensions = {"cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "h++", "inl", "ipp"},
      .grammar = tree_sitter_cpp,
      .test_cases = GoogleTestCases,
      .variable_defined_by = VariableDefinedBy,
      .mutation = &Mutations(),
  };
  return kLanguage;
}

}  // namespace faultline::runner::cpp
