#pragma once

#include <vector>
#include "runner/syntax/test_cases.h"

namespace faultline::runner::javascript {

// The cases that are declared as `it("title", ...)` or the like, within their suites.
std::vector<TestCase> FindTestCases(const Node& root);

}  // namespace faultline::runner::javascript
