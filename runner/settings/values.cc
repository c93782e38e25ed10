#include "runner/settings/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "common/status.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

constexpr std::array<std::pair<std::string_view, double>, 13> kUnits = {{
    {"b", 1},
    {"kb", 1e3},
    {"mb", 1e6},
    {"gb", 1e9},
    {"tb", 1e12},
    {"kib", 0x1p10},
    {"mib", 0x1p20},
    {"gib", 0x1p30},
    {"tib", 0x1p40},
    {"k", 0x1p10},
    {"m", 0x1p20},
    {"g", 0x1p30},
    {"t", 0x1p40},
}};
constexpr double kMaxSize = 0x1p60;

absl::Status NeedsShell(char c) {
  return BadInput(
      R"('{}' needs a shell, and the command runs without one; quote it, or write ["sh", "-c", "..."])",
      c);
}

// Removes and returns the first word of `text`.
absl::StatusOr<std::string> TakeWord(std::string_view& text) {
  std::string word;
  char quote = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (quote == 0 && absl::ascii_isspace(c)) break;

    const bool escapes = c == '\\' && text.size() > 1 &&
                         (quote == 0 || (quote == '"' && Contains("\"\\$`", text.substr(1, 1))));
    if (escapes) {
      text.remove_prefix(1);
      if (text.front() != '\n') word += text.front();
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote == 0 && Contains("|&;<>$`", {&c, 1})) {
      return NeedsShell(c);
    } else {
      word += c;
    }
  }
  if (quote != 0) return BadInput("a {} is never closed", quote);
  return word;
}

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (absl::ascii_tolower(c) == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command) {
  std::vector<std::string> words;
  for (command = Trim(command); !command.empty(); command = Trim(command)) {
    if (command.starts_with("\\\n")) {
      command.remove_prefix(2);
      continue;
    }
    ASSIGN_OR_RETURN(std::string word, TakeWord(command));
    words.push_back(std::move(word));
  }
  return words;
}

absl::StatusOr<uint64_t> ParseSize(std::string_view text) {
  text = Trim(text);
  double number = 0;
  const char* const rest = std::from_chars(text.begin(), text.end(), number).ptr;
  const std::string unit = absl::AsciiStrToLower(std::string(Trim({rest, text.end()})));
  for (const auto& [name, factor] : kUnits) {
    const double bytes = number * factor;
    if (name == unit && bytes >= 1 && bytes <= kMaxSize) return static_cast<uint64_t>(bytes);
  }
  return BadInput("'{}' is not a size; write one like 512MiB or 2GiB", text);
}

std::optional<std::string_view> NearestName(std::string_view typed,
                                            std::span<const std::string_view> names) {
  std::optional<std::string_view> nearest;
  std::size_t min_distance = std::string_view::npos;
  for (const std::string_view name : names) {
    const std::size_t distance = EditDistance(typed, name);
    const bool near = distance <= (name.size() + 1) / 2 || Contains(typed, name);
    if (near && distance < min_distance) {
      nearest = name;
      min_distance = distance;
    }
  }
  return nearest;
}

}  // namespace faultline::runner
