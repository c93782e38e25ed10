// Which tokens of a file can be mutated, and into what.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runner/syntax/syntax_tree.h"

namespace faultline::runner {

struct Mutation {
  // The kind of change, such as `boundary`.
  std::string_view mutator;
  // A token within one line, as a view of the content.
  std::string_view old_text;
  std::string new_text;
  std::size_t offset;
  uint32_t line;
};

// In the order of the text. Leaves out what the syntax alone shows could not compile.
std::vector<Mutation> FindMutations(Language language, std::string_view content);

}  // namespace faultline::runner
