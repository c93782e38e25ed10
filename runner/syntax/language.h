// The per-language rules that the algorithms of runner/syntax need.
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

// One language's grammar and rules. A null member means that the feature is unsupported.
struct Language {
  // Returns true if the path has one of this language's extensions.
  bool Reads(std::string_view path) const;

  // The lower-case name that syntax highlighters use.
  std::string_view name;
  // File extensions, without the dot.
  std::vector<std::string_view> extensions;
  Grammar grammar = nullptr;

  // Returns the file's test cases in source order.
  std::vector<TestCase> (*test_cases)(const Node& root) = nullptr;
  // Returns the name of the variable that the node defines, or an empty string. Required if
  // `test_cases` is set.
  std::string_view (*variable_defined_by)(const Node& node) = nullptr;
  // Returns the module with all tests except `tests` removed, so that it loads even if the removed
  // tests need something that is missing. Line numbers are preserved. An error's message gives only
  // the reason, without the path.
  absl::StatusOr<std::string> (*isolate)(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests) = nullptr;
  const InlineTestRules* inline_tests = nullptr;
  const MutationRules* mutation = nullptr;
};

}  // namespace faultline::runner
