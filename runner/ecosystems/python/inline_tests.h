#pragma once

#include "runner/syntax/outline.h"

namespace faultline::runner::python {

// Doctests, and the test functions, test classes and fixtures at the top of a source module.
const InlineTestRules& InlineTests();

}  // namespace faultline::runner::python
