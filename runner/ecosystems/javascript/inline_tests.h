#pragma once

#include "runner/syntax/outline.h"

namespace faultline::runner::javascript {

// Vitest's in-source tests: `if (import.meta.vitest) { ... }` at the top of a module.
const InlineTestRules& InlineTests();

}  // namespace faultline::runner::javascript
