// The items of a Rust file, each with the attributes and comments that belong to it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runner/syntax/syntax_tree.h"

namespace faultline::runner::rust {

struct RustItem {
  const Node* node;
  // Where its attributes and comments begin.
  std::size_t begin;
  // Only a test build has it.
  bool test_only = false;
  // It is marked `#[test]` or the like.
  bool test_case = false;
  // Its attribute makes a module of cases from it, as `#[rstest]` does.
  bool expands = false;
};

// Covers every child of `scope`: a file, the body of an item, or a block. Braces, inner attributes
// and comments that stand alone are items too.
std::vector<RustItem> RustItemsOf(const Node& scope);

}  // namespace faultline::runner::rust
