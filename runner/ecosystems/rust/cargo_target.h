#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/tools/tree_view.h"

namespace faultline::runner::rust {

// The crate and module of a Rust file, by Cargo's conventional layout.
struct CargoTarget {
  // The `cargo test` options that select the file's package and crate.
  std::vector<std::string> options;
  // The file's module path within the crate. Empty for the crate's root.
  std::vector<std::string> modules;
};

// `path` is relative to the tree's root. Returns nullopt unless the file is in a conventional
// folder of a package.
std::optional<CargoTarget> FindCargoTarget(const TreeView& tree, const fs::path& path);

}  // namespace faultline::runner::rust
