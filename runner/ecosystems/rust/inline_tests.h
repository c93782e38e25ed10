// Finds the tests inside Rust source files.
#pragma once

#include "runner/syntax/outline.h"

namespace faultline::runner::rust {

// Returns the rules for doctests, and for items with a test attribute or under `#[cfg(test)]`.
const InlineTestRules& InlineTests();

}  // namespace faultline::runner::rust
