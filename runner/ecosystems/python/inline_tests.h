// Finds the tests inside Python source files.
#pragma once

#include "runner/syntax/outline.h"

namespace faultline::runner::python {

// Returns the rules for doctests, and for top-level test functions, classes and fixtures in source.
const InlineTestRules& InlineTests();

}  // namespace faultline::runner::python
