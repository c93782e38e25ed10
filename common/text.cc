#include "common/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace faultline {
namespace {

// EscapeBytes writes an invalid byte as this private-use code point plus the byte's value.
constexpr char32_t kFirstEscape = 0x10FE00;

// A decoded character, and its length in UTF-8 bytes.
struct Character {
  char32_t code_point;
  std::size_t size;
};

bool IsContinuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

// Returns the longest prefix of at most `max_bytes` that does not split a character.
std::string_view WholeCharacters(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && IsContinuation(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

// Decodes the first character of `text`. Returns nullopt if it is not well-formed UTF-8.
std::optional<Character> Decode(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead, 1};
  if (lead < 0xC0 || lead > 0xF4) return std::nullopt;

  std::size_t size = 2;
  if (lead >= 0xE0) size = lead >= 0xF0 ? 4 : 3;
  if (text.size() < size) return std::nullopt;

  char32_t code_point = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!IsContinuation(byte)) return std::nullopt;
    code_point = (code_point << 6) | (static_cast<unsigned char>(byte) & 0x3F);
  }
  constexpr std::array<char32_t, 5> kMinCodePoint = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < kMinCodePoint[size] || code_point > 0x10FFFF || surrogate) return std::nullopt;
  return Character{code_point, size};
}

bool IsEscape(char32_t code_point) {
  return code_point >= kFirstEscape + 0x80 && code_point <= kFirstEscape + 0xFF;
}

// Appends the UTF-8 encoding of the code point kFirstEscape + `byte`.
void AppendEscape(unsigned char byte, std::string& out) {
  out += "\xF4\x8F";
  out += static_cast<char>(0xB8 | (byte >> 6));
  out += static_cast<char>(0x80 | (byte & 0x3F));
}

bool IsUnsafeForTerminal(char32_t c) {
  if (c == '\n' || c == '\t') return false;
  const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
  const bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || reorders;
}

// Returns the length of the ANSI colour code at the start of `text`, or 0 if there is none.
std::size_t ColourCodeSize(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;", 2);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

std::string ShellQuote(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return absl::ascii_isalnum(c) || Contains("_-+=@%:,./", {&c, 1});
  });
  return plain ? word : fmt::format("'{}'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}));
}

}  // namespace

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::string_view FirstLine(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string_view Trim(std::string_view text) {
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.data(), trimmed.size()};
}

bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string Truncate(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  return fmt::format("{}...", WholeCharacters(text, max_bytes));
}

std::string Count(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string SummarizeList(const std::vector<std::string>& items, std::size_t max_items) {
  if (items.size() <= 1) return items.empty() ? "" : items.front();
  const bool fits = items.size() <= max_items;
  const auto listed_end =
      items.begin() + static_cast<std::ptrdiff_t>(fits ? items.size() - 1 : max_items);
  const std::string last = fits ? items.back() : fmt::format("{} more", items.size() - max_items);
  return fmt::format("{} and {}", fmt::join(items.begin(), listed_end, ", "), last);
}

std::string_view ShortId(std::string_view id) {
  return WholeCharacters(id, 8);
}

std::string ShellJoin(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), ShellQuote);
  return fmt::format("{}", fmt::join(quoted, " "));
}

std::string EscapeBytes(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::optional<Character> character = Decode(bytes);
    // A character in the escape range is itself escaped byte by byte, so that it round-trips.
    if (character && !IsEscape(character->code_point)) {
      text += bytes.substr(0, character->size);
      bytes.remove_prefix(character->size);
    } else {
      AppendEscape(bytes.front(), text);
      bytes.remove_prefix(1);
    }
  }
  return text;
}

std::string UnescapeBytes(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  while (!text.empty()) {
    const std::optional<Character> character = Decode(text);
    const std::size_t size = character ? character->size : 1;
    if (character && IsEscape(character->code_point)) {
      bytes += static_cast<char>(character->code_point - kFirstEscape);
    } else {
      bytes += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return bytes;
}

std::string Printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    if (const std::size_t colour = ColourCodeSize(text); colour > 0) {
      text.remove_prefix(colour);
      continue;
    }
    if (text.starts_with("\r\n")) text.remove_prefix(1);

    const std::optional<Character> character = Decode(text);
    const std::string_view bytes = text.substr(0, character ? character->size : 1);
    if (character && !IsUnsafeForTerminal(character->code_point) &&
        !IsEscape(character->code_point)) {
      out += bytes;
    } else {
      for (const char byte : UnescapeBytes(bytes)) {
        out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
      }
    }
    text.remove_prefix(bytes.size());
  }
  return out;
}

std::string PrintableLine(std::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"\n", " "}, {"\t", " "}});
}

}  // namespace faultline
