// Files that hold both source and tests, as Rust's do.
//
// A test item is one that only a test build has: it is marked `#[test]` or the like, or is under
// `#[cfg(test)]`. The rest of the file is its source. A missing file counts as an empty one.
#pragma once

#include <string>
#include <string_view>

namespace faultline::runner {

// Whether the file's language allows for the mix. The functions below are for such files alone.
bool MayHoldInlineTests(std::string_view path);

bool HasInlineTests(std::string_view content);

struct InlineChange {
  bool tests = false;
  bool source = false;
};

// Which parts differ between two versions of a file. Blank lines around test items are in neither.
InlineChange CompareInlineTests(std::string_view before, std::string_view after);

// The source of one version with the test items of another in place of its own. If their test items
// are the same, that is `source_from`; if their source is, `tests_from`.
//
// To undo a fix and leave today's tests alone, graft today's tests onto both sides of the fix, and
// merge those.
std::string GraftInlineTests(std::string_view source_from, std::string_view tests_from);

}  // namespace faultline::runner
