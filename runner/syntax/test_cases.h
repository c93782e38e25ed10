// The test cases that a file declares, as far as its syntax shows them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/syntax/syntax_tree.h"

namespace faultline::runner {

// Stands for a part of a name that is known only when the tests run, such as a row of a table.
inline constexpr std::string_view kRuntimeNamePart = "\x1A";

struct TestCase {
  // The enclosing classes, modules or suites, and last the case's own name.
  std::vector<std::string> names;
  // The case's text, and any table or loop that multiplies it.
  std::vector<const Node*> nodes;
};

}  // namespace faultline::runner
