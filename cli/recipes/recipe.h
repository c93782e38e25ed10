// Reads recipes. A recipe is a hand-written mutation (a "break"): replacing `replace` by `with` in
// `file` should make `test` fail. docs/mutations.md describes the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::cli {

struct Recipe {
  // Defaults to the recipe's file name and number.
  std::string label;
  // Relative to the project's root.
  std::string file;
  std::string replace;
  std::string with;
  std::string test;
};

// Returns InvalidArgument, naming the file and the recipe, for any mistake.
absl::StatusOr<std::vector<Recipe>> ParseRecipes(std::string_view bytes,
                                                 const std::string& file_name);
absl::StatusOr<std::vector<Recipe>> ReadRecipes(const fs::path& path);

// Returns the project's `mutations/mutations_*.json` files, sorted.
std::vector<fs::path> FindRecipeFiles(const fs::path& root);

}  // namespace faultline::cli
