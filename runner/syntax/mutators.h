// Which tokens of a file can be mutated, and into what.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runner/syntax/language.h"

namespace faultline::runner {

// Two tokens, each of which is a mutation of the other.
struct Swap {
  std::string_view mutator;
  std::string_view one;
  std::string_view other;
};

// The functions may be null.
struct MutationRules {
  // The swaps beyond the operators and constants that most languages share.
  std::vector<Swap> swaps;
  // The types of the nodes whose operator may be swapped.
  std::vector<std::string_view> operations;
  // The types of number literals.
  std::vector<std::string_view> numbers;
  // The types of literals, other than strings, that can be added but not subtracted.
  std::vector<std::string_view> sequences;
  // The types of nodes in which nothing is mutated, such as imports and attributes.
  std::vector<std::string_view> skipped;
  // Whether nothing is mutated in a node that its type alone does not tell.
  bool (*is_skipped)(const Node& node) = nullptr;
  // The children of a node that are source, if not all are.
  std::vector<const Node*> (*source_children)(const Node& node) = nullptr;
  // Whether the swap of this operator would not compile.
  bool (*operator_must_stay)(const Node& token) = nullptr;
  // Whether another value would not compile. `value` is a literal with its sign and brackets.
  bool (*literal_must_stay)(const Node& value) = nullptr;
};

struct Mutation {
  // The kind of change, such as `boundary`.
  std::string_view mutator;
  // A token within one line, as a view of the content.
  std::string_view old_text;
  std::string new_text;
  std::size_t offset;
  uint32_t line;
};

// In the order of the text. Leaves out inline tests, and what the syntax alone shows could not
// compile. No two have the same offset, which is all that names a withheld mutant.
std::vector<Mutation> FindMutations(const Language& language, std::string_view content);

}  // namespace faultline::runner
