#include "runner/syntax/mutators.h"

#include <re2/re2.h>

#include <array>
#include <charconv>
#include <limits>
#include <optional>

#include "absl/strings/ascii.h"
#include "common/text.h"
#include "runner/syntax/rust_items.h"

namespace faultline::runner {
namespace {

struct Swap {
  std::string_view mutator;
  std::string_view one;
  std::string_view other;
};

// Each works in both directions.
constexpr auto kSwaps = std::to_array<Swap>({
    {"boundary", "<", "<="},
    {"boundary", ">", ">="},
    {"equality", "==", "!="},
    {"equality", "===", "!=="},
    {"logic", "&&", "||"},
    {"logic", "and", "or"},
    {"membership", "in", "not in"},
    {"boolean", "true", "false"},
    {"boolean", "True", "False"},
    {"boolean", "TRUE", "FALSE"},
    {"arithmetic", "+", "-"},
    {"arithmetic", "+=", "-="},
});

bool IsText(const Node& node) {
  return node.type.ends_with("string") || node.type.ends_with("string_literal");
}

bool IsType(const Node& node) {
  return node.field == "type" || node.type.ends_with("_type") ||
         node.Is({"type", "type_annotation", "type_arguments", "type_parameter", "type_parameters",
                  "type_declaration", "type_alias_declaration", "type_alias_statement",
                  "interface_declaration", "ambient_declaration", "template_argument_list",
                  "template_parameter_list", "requires_clause", "bitfield_clause"}) ||
         (node.field == "size" && node.parent->type.ends_with("array_declarator")) ||
         (node.field == "length" && node.parent->type == "array_expression");
}

// Imports, attributes and conditions that the compiler settles.
bool IsForTheCompiler(const Node& node) {
  return node.Is({"import_statement", "import_declaration", "attribute_item", "annotation",
                  "attribute_specifier", "attribute_declaration", "alignas_qualifier",
                  "static_assert_declaration", "pure_virtual_clause", "enum_item"}) ||
         (node.field == "condition" && node.parent->type.starts_with("preproc_"));
}

bool IsOffLimits(const Node& node) {
  // Nobody knows what the tokens in a Rust macro or in a syntax error mean.
  return node.IsComment() || IsText(node) || IsType(node) || IsForTheCompiler(node) ||
         node.Is({"token_tree", "macro_definition", "ERROR"});
}

// Whether the sum joins strings or lists, which cannot be subtracted.
bool Concatenates(const Node& node) {
  if (IsText(node) || node.Is({"list", "tuple", "list_comprehension"})) return true;
  if (node.type == "parenthesized_expression") return Concatenates(node.Part(0));
  return IsOneOf(node.Field("operator").text, {"+", "+=", "%"}) &&
         (Concatenates(node.Field("left")) || Concatenates(node.Field("right")));
}

// `a < b > c` is a generic that the grammar misread, as happens in macros and in typed JavaScript.
bool IsMisreadGeneric(const Node& comparison) {
  const auto closes = [](const Node& node) {
    return node.Field("operator").text == ">" && node.Field("left").Field("operator").text == "<";
  };
  return closes(comparison) || (comparison.field == "left" && closes(*comparison.parent));
}

// After `as T`, Rust reads `<` as the start of a generic.
bool EndsInACast(const Node& node) {
  return node.type == "type_cast_expression" ||
         (node.type == "binary_expression" && EndsInACast(node.Field("right")));
}

bool IsSwappableOperator(const Node& token) {
  const Node& parent = *token.parent;
  if (token.named) return false;
  if (parent.type == "comparison_operator") return true;
  if (!parent.Is({"binary_expression", "binary_operator", "boolean_operator",
                  "augmented_assignment", "augmented_assignment_expression",
                  "assignment_expression", "assignment_statement", "compound_assignment_expr"})) {
    return false;
  }
  // Only Python has `not in`.
  if (token.text == "in") return false;
  if (token.text == "<=" && EndsInACast(parent.Field("left"))) return false;
  return !Concatenates(parent) && !IsMisreadGeneric(parent);
}

bool IsNumber(const Node& node) {
  return node.named && (node.Is({"integer", "float", "number", "int_literal", "float_literal",
                                 "number_literal", "decimal_floating_point_literal"}) ||
                        node.type.ends_with("integer_literal"));
}

// Whether another value in this place would be a compile error: a label or key that may clash with
// its neighbour, a tuple's field, C++'s `= 0`, or a Java loop that makes code unreachable.
bool MustStay(const Node& literal, Language language) {
  const Node* whole = &literal;
  while (whole->parent->Is({"boolean_literal", "negative_literal", "unary_expression",
                            "literal_element", "expression_list", "parenthesized_expression"})) {
    whole = whole->parent;
  }
  const Node& holder = *whole->parent;
  switch (language) {
    case Language::kC:
    case Language::kCpp:
      return holder.Is({"case_statement", "enumerator", "subscript_designator"}) ||
             (holder.type == "field_declaration" && Contains(holder.Field("declarator").text, "("));
    case Language::kGo:
      return holder.type == "expression_case" ||
             (holder.type == "keyed_element" && whole == &holder.Part(0));
    case Language::kJava:
      return holder.Is({"switch_label", "while_statement", "for_statement"});
    case Language::kRust:
      return holder.type.ends_with("_pattern") || holder.type == "field_expression";
    default:
      return false;
  }
}

// Whether one more might not fit an integer type, with or without a minus sign before it.
bool IsAtALimit(uint64_t value) {
  return value == std::numeric_limits<uint64_t>::max() ||
         std::ranges::any_of(std::array{7, 8, 15, 16, 31, 32, 63}, [value](int bits) {
           const uint64_t limit = uint64_t{1} << bits;
           return value == limit - 1 || value == limit;
         });
}

// Changes the whole part by one, and keeps the sign, base, fraction and suffix.
std::optional<std::string> Nudge(std::string_view number) {
  struct Notation {
    RE2 pattern;
    int base;
  };
  static const std::array<Notation, 4> notations = {{
      {{"([-+]?0[xX])([[:xdigit:]_']+)(.*)"}, 16},
      {{"([-+]?0[bB])([01_']+)(.*)"}, 2},
      {{"([-+]?0[oO]?)([0-7][0-7_']*)([[:alpha:]]\\w*|)"}, 8},
      {{"([-+]?)([0-9_']*)(.*)"}, 10},
  }};
  for (const auto& [pattern, base] : notations) {
    std::string prefix;
    std::string digits;
    std::string suffix;
    if (!RE2::FullMatch(std::string(number), pattern, &prefix, &digits, &suffix)) continue;
    std::erase_if(digits, [](char c) { return c == '_' || c == '\''; });

    // As in `.5`, there may be no digits.
    uint64_t value = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (read.ec == std::errc::result_out_of_range) break;
    std::array<char, 64> buffer;
    const auto written = std::to_chars(buffer.begin(), buffer.end(),
                                       IsAtALimit(value) ? value - 1 : value + 1, base);
    return prefix.append(buffer.begin(), written.ptr).append(suffix);
  }
  return std::nullopt;
}

class MutationFinder {
 public:
  MutationFinder(Language language, std::string_view content)
      : language_(language), content_(content) {}

  std::vector<Mutation> Find(const Node& root) && {
    Visit(root);
    return std::move(found_);
  }

 private:
  void Visit(const Node& node) {
    if (IsOffLimits(node)) return;
    if (!node.parent->broken) Consider(node);
    if (language_ != Language::kRust) {
      for (const Node* child : node.children) Visit(*child);
      return;
    }
    for (const RustItem& item : RustItemsOf(node)) {
      if (!item.test_only) Visit(*item.node);
    }
  }

  void Consider(const Node& node) {
    if (IsNumber(node)) {
      if (MustStay(node, language_)) return;
      if (std::optional<std::string> nudged = Nudge(node.text)) Add("number", node, *nudged);
      return;
    }
    for (const Swap& swap : kSwaps) {
      if (node.text != swap.one && node.text != swap.other) continue;
      if (node.Is({"true", "false"}) ? MustStay(node, language_) : !IsSwappableOperator(node))
        return;
      Add(swap.mutator, node, Spaced(node, node.text == swap.one ? swap.other : swap.one));
    }
  }

  // Keeps the new token from joining a neighbour, as in `a--b`, `a<-b` or `0or x`.
  std::string Spaced(const Node& node, std::string_view token) const {
    const char before = node.begin > 0 ? content_[node.begin - 1] : ' ';
    const char after = node.end() < content_.size() ? content_[node.end()] : ' ';
    std::string text(token);
    if (absl::ascii_isalpha(token.front())) {
      if (absl::ascii_isalnum(before)) text.insert(0, " ");
    } else if (Contains("+-<>=!&|:%", std::string_view(&after, 1))) {
      text += ' ';
    }
    return text;
  }

  void Add(std::string_view mutator, const Node& node, std::string new_text) {
    found_.push_back({mutator, node.text, std::move(new_text), node.begin, node.line});
  }

  Language language_;
  std::string_view content_;
  std::vector<Mutation> found_;
};

}  // namespace

std::vector<Mutation> FindMutations(Language language, std::string_view content) {
  const std::optional<SyntaxTree> tree = SyntaxTree::Parse(language, content);
  if (!tree) return {};
  return MutationFinder(language, content).Find(tree->root());
}

}  // namespace faultline::runner
