#include "runner/ecosystems/java/syntax.h"

#include "runner/syntax/mutators.h"

extern "C" {
const TSLanguage* tree_sitter_java();
}

namespace faultline::runner::java {
namespace {

// Returns true if mutating the literal might not compile. A mutated case label may duplicate
// another, and a mutated loop condition may make code unreachable, which is an error in Java.
bool LiteralMustStay(const Node& value) {
  return value.parent->Is({"switch_label", "while_statement", "for_statement"});
}

}  // namespace

const Language& Java() {
  static const MutationRules kMutation = {
      .operations = {"binary_expression", "assignment_expression"},
      .numbers = {"decimal_integer_literal", "hex_integer_literal", "octal_integer_literal",
                  "binary_integer_literal", "decimal_floating_point_literal"},
      .skipped = {"import_declaration", "annotation"},
      .literal_must_stay = LiteralMustStay,
  };
  static const Language kLanguage = {
      .name = "java",
      .extensions = {"java"},
      .grammar = tree_sitter_java,
      .mutation = &kMutation,
  };
  return kLanguage;
}

}  // namespace faultline::runner::java
