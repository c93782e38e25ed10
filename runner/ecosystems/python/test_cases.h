// Finds the test cases that a Python file declares.
#pragma once

#include <vector>
#include "runner/syntax/test_cases.h"

namespace faultline::runner::python {

// Returns the test functions and methods, including methods inherited within the module.
std::vector<TestCase> FindTestCases(const Node& root);

}  // namespace faultline::runner::python
