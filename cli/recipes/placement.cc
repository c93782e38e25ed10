// A Recipe is a hand-written mutation: replace this text in this file. A Placement is that
// replacement at an exact byte offset. Matching treats CRLF and LF as equal.

#include "cli/recipes/placement.h"

#include <algorithm>

#include "absl/strings/str_replace.h"

namespace faultline::cli {
namespace {

std::string WithLf(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}});
}

// Converts an offset in WithLf(text) to an offset in `text`.
std::size_t OffsetWithCrlf(const std::string& text, std::size_t offset) {
  std::size_t position = 0;
  for (; offset > 0; --offset) position += text.compare(position, 2, "\r\n") == 0 ? 2 : 1;
  return position;
}

// Returns true if the line that contains the offset ends with CRLF. If that line has no line
// ending, the previous line decides.
bool UsesCrlfAt(const std::string& text, std::size_t offset) {
  std::size_t line_end = text.find('\n', offset);
  if (line_end == std::string::npos) line_end = text.rfind('\n');
  return line_end != std::string::npos && line_end > 0 && text[line_end - 1] == '\r';
}

absl::StatusOr<fs::path> FindInProject(std::string name, const fs::path& root) {
  // The recipe may have been written on Windows, with backslashes in its path.
  if (!Exists(root / name)) std::ranges::replace(name, '\\', '/');
  std::error_code error;
  fs::path file = fs::canonical(root / name, error);
  if (error || name.find('\0') != std::string::npos) {
    return BadInput("There is no file {} in {}.", name, root.string());
  }
  const fs::path inner = file.lexically_relative(root);
  if (*inner.begin() == ".." || std::ranges::count(inner, ".git") > 0) {
    return BadInput("{} leads outside the project, to {}.", name, file.string());
  }
  if (!fs::is_regular_file(file, error)) return BadInput("{} is not a regular file.", name);
  return file;
}

}  // namespace

absl::StatusOr<Placement> Place(const Recipe& recipe, const fs::path& root) {
  const std::string wanted = WithLf(recipe.replace);
  const std::string replacement = WithLf(recipe.with);
  if (wanted == replacement) return BadInput("The recipe replaces its text with the same text.");
  ASSIGN_OR_RETURN(fs::path file, FindInProject(recipe.file, root));
  ASSIGN_OR_RETURN(const std::string content, ReadFile(file));

  const std::string searched = WithLf(content);
  const std::size_t first = searched.find(wanted);
  if (first == std::string::npos) {
    return BadInput("The text to replace is not in {}. Update the recipe to match the code.",
                    recipe.file);
  }
  if (const std::size_t second = searched.find(wanted, first + 1); second != std::string::npos) {
    const auto line = [&](std::size_t offset) {
      return std::ranges::count(std::string_view(searched).substr(0, offset), '\n') + 1;
    };
    return BadInput(
        "The text to replace is in {} more than once, first on lines {} and {}. Add some of the "
        "code around it.",
        recipe.file, line(first), line(second));
  }

  const std::size_t begin = OffsetWithCrlf(content, first);
  const std::size_t end = OffsetWithCrlf(content, first + wanted.size());
  return Placement{.file = std::move(file),
                   .offset = begin,
                   .old_text = content.substr(begin, end - begin),
                   .new_text = UsesCrlfAt(content, begin)
                                   ? absl::StrReplaceAll(replacement, {{"\n", "\r\n"}})
                                   : replacement};
}

}  // namespace faultline::cli
