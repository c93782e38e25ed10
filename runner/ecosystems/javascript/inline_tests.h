// Finds the tests inside JavaScript source files.
#pragma once

#include "runner/syntax/outline.h"

namespace faultline::runner::javascript {

// Returns the rules for Vitest's in-source tests: top-level `if (import.meta.vitest) { ... }`
// blocks.
const InlineTestRules& InlineTests();

}  // namespace faultline::runner::javascript
