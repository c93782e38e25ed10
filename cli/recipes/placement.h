// Finds the text that a recipe (a hand-written mutation) replaces.
#pragma once

#include <cstddef>
#include <string>

#include "cli/recipes/recipe.h"

namespace faultline::cli {

// A recipe's replacement, located in its file. Both texts use the file's own line endings.
struct Placement {
  // A canonical path.
  fs::path file;
  std::size_t offset = 0;
  std::string old_text;
  std::string new_text;
};

// Finds the recipe's text in the project at `root`, which must be canonical. An error says why the
// recipe does not apply.
absl::StatusOr<Placement> Place(const Recipe& recipe, const fs::path& root);

}  // namespace faultline::cli
