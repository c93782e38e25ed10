// Parses JSON files of recipes. A recipe is a hand-written text replacement, with the test that it
// should make fail.

#include "cli/recipes/recipe.h"

#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "common/encoding.h"
#include "common/limits.h"
#include "common/messages.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

using google::protobuf::Value;

// Protobuf's parser would drop the backslash of a `\d`, and so change the code in a recipe.
absl::Status RequireKnownEscapes(std::string_view json) {
  for (std::size_t at = json.find('\\'); at != std::string_view::npos;
       at = json.find('\\', at + 2)) {
    const std::string_view escaped = json.substr(at + 1, 1);
    if (Contains(R"("'\/bfnrtu)", escaped)) continue;
    return BadInput(R"(line {} has \{}. Write each backslash in a text as \\.)",
                    std::ranges::count(json.substr(0, at), '\n') + 1, escaped);
  }
  return absl::OkStatus();
}

absl::StatusOr<Recipe> ToRecipe(const Value& value) {
  if (!value.has_struct_value()) {
    return BadInput(R"(it must be an object with "file", "replace" and "test".)");
  }
  Recipe recipe;
  const std::map<std::string, std::string*> fields = {{"label", &recipe.label},
                                                      {"file", &recipe.file},
                                                      {"replace", &recipe.replace},
                                                      {"with", &recipe.with},
                                                      {"test", &recipe.test}};
  for (const auto& [typed, item] : value.struct_value().fields()) {
    // Accept keys in any letter case. Ignoring "With" would silently turn the replacement into a
    // deletion.
    const std::string key = absl::AsciiStrToLower(std::string(Trim(typed)));
    if (!fields.contains(key) || item.has_null_value()) continue;
    if (!item.has_string_value()) return BadInput(R"("{}" must be text in double quotes.)", key);
    if (!fields.at(key)->empty()) return BadInput(R"("{}" is given twice.)", key);
    // Whitespace is significant in code.
    const bool is_code = key == "replace" || key == "with";
    *fields.at(key) = is_code ? item.string_value() : Trim(item.string_value());
  }
  for (const char* key : {"file", "replace", "test"}) {
    if (fields.at(key)->empty()) return BadInput(R"("{}" is missing or empty.)", key);
  }
  return recipe;
}

}  // namespace

absl::StatusOr<std::vector<Recipe>> ParseRecipes(std::string_view bytes,
                                                 const std::string& file_name) {
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  RETURN_IF_ERROR(WithContext(text.status(), file_name));
  if (Trim(*text).empty()) return BadInput("{} is empty. Put a recipe in it.", file_name);
  Value document;
  absl::Status parsed = RequireKnownEscapes(*text);
  if (parsed.ok()) parsed = FromJson(*text, document);
  RETURN_IF_ERROR(WithContext(parsed, file_name + " is not valid JSON"));

  std::vector<Recipe> recipes;
  for (const Value& value : document.has_list_value() ? ToVector(document.list_value().values())
                                                      : std::vector{document}) {
    const std::string place = fmt::format("{}, recipe {}", file_name, recipes.size() + 1);
    absl::StatusOr<Recipe> recipe = ToRecipe(value);
    RETURN_IF_ERROR(WithContext(recipe.status(), place));
    if (recipe->label.empty()) recipe->label = place;
    recipes.push_back(*std::move(recipe));
  }
  return recipes;
}

absl::StatusOr<std::vector<Recipe>> ReadRecipes(const fs::path& path) {
  const absl::StatusOr<std::string> bytes = ReadFile(path, kMaxSpecBytes);
  if (!bytes.ok()) return BadInput("The recipes cannot be read: {}.", MessageOf(bytes.status()));
  return ParseRecipes(*bytes, path.filename());
}

std::vector<fs::path> FindRecipeFiles(const fs::path& root) {
  std::vector<fs::path> files = ListFolder(root / "mutations").value_or(std::vector<fs::path>());
  std::erase_if(files, [](const fs::path& path) {
    return !path.filename().string().starts_with("mutations_") || path.extension() != ".json";
  });
  return files;
}

}  // namespace faultline::cli
