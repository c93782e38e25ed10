#pragma once

#include <vector>
#include "runner/syntax/test_cases.h"

namespace faultline::runner::python {

// The test functions and methods, with those that a class inherits within the module.
std::vector<TestCase> FindTestCases(const Node& root);

}  // namespace faultline::runner::python
