#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/tools/tree_view.h"

namespace faultline::runner::rust {

// Where a Rust file belongs, by Cargo's conventional layout.
struct CargoTarget {
  // The options of `cargo test` that choose its package and its crate.
  std::vector<std::string> options;
  // Its module within the crate. Empty for the crate's root.
  std::vector<std::string> modules;
};

// `path` is from the tree's root. Nothing if the file is in no package or no usual folder of one.
std::optional<CargoTarget> FindCargoTarget(const TreeView& tree, const fs::path& path);

}  // namespace faultline::runner::rust
