#pragma once

#include <cstddef>
#include <string>

#include "cli/recipes/recipe.h"

namespace faultline::cli {

// Where a recipe's text stands, in the file's own bytes and line ends.
struct Placement {
  // Canonical.
  fs::path file;
  std::size_t offset = 0;
  std::string old_text;
  std::string new_text;
};

// Finds the recipe's text in the project at `root`, which is canonical. An error means that the
// recipe has rotted, and says how.
absl::StatusOr<Placement> Place(const Recipe& recipe, const fs::path& root);

}  // namespace faultline::cli
