// Finds the test cases that a JavaScript file declares.
#pragma once

#include <vector>
#include "runner/syntax/test_cases.h"

namespace faultline::runner::javascript {

// Returns the cases declared with `it`, `test` or `specify`, with their enclosing suites.
std::vector<TestCase> FindTestCases(const Node& root);

}  // namespace faultline::runner::javascript
