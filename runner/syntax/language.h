// What the algorithms of this folder need to know of one language.
#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "common/status.h"
#include "runner/syntax/syntax_tree.h"
#include "runner/syntax/test_cases.h"

namespace faultline::runner {

struct InlineTestRules;
struct MutationRules;

// A null member means that the language does not support that.
struct Language {
  // By the file's extension.
  bool Reads(std::string_view path) const;

  // In lower case, as syntax highlighters know it.
  std::string_view name;
  // Without their dots.
  std::vector<std::string_view> extensions;
  Grammar grammar = nullptr;

  // Returns the cases in the order of the text.
  std::vector<TestCase> (*test_cases)(const Node& root) = nullptr;
  // Returns the name of the variable that the node defines, or an empty one. Required with
  // `test_cases`.
  std::string_view (*variable_defined_by)(const Node& node) = nullptr;
  // Returns the module without the tests that are not named, so that it loads where only those need
  // something missing. What remains stays on its line. An error gives the reason alone.
  absl::StatusOr<std::string> (*isolate)(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests) = nullptr;
  const InlineTestRules* inline_tests = nullptr;
  const MutationRules* mutation = nullptr;
};

}  // namespace faultline::runner
