#pragma once

#include "runner/syntax/outline.h"

namespace faultline::runner::rust {

// Doctests, and the items that only a test build has: those marked `#[test]` or the like, or under
// `#[cfg(test)]`.
const InlineTestRules& InlineTests();

}  // namespace faultline::runner::rust
