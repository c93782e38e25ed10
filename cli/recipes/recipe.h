// Hand-written breaks, and the files that hold them. docs/break.md describes the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::cli {

struct Recipe {
  // Without one, its place in its file.
  std::string label;
  // From the project's root.
  std::string file;
  std::string replace;
  std::string with;
  std::string test;
};

// Every mistake is bad input that names the file and the recipe.
absl::StatusOr<std::vector<Recipe>> ParseRecipes(std::string_view bytes,
                                                 const std::string& file_name);
absl::StatusOr<std::vector<Recipe>> ReadRecipes(const fs::path& path);

// The project's `mutations/mutations_*.json`, sorted.
std::vector<fs::path> FindRecipeFiles(const fs::path& root);

}  // namespace faultline::cli
