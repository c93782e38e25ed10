// The test cases that a file declares, as found from its syntax.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/syntax/syntax_tree.h"

namespace faultline::runner {

// A placeholder for a part of a case's name that is known only at run time, such as a table row.
inline constexpr std::string_view kRuntimeNamePart = "\x1A";

// One declared test case.
struct TestCase {
  // The enclosing classes, modules or suites, followed by the case's own name.
  std::vector<std::string> names;
  // The syntax nodes of the case itself, and of any table or loop that parameterises it.
  std::vector<const Node*> nodes;
};

}  // namespace faultline::runner
