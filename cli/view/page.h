// Formats text for people. A Page escapes control characters and is the only source of colour
// codes, so a test's output or a commit's subject cannot control the terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::cli {

enum class Tone { kPlain, kStrong, kFaint, kGood, kBad, kWarning, kAccent };

// A piece of text in one colour or weight.
struct Span {
  // NOLINTBEGIN(google-explicit-constructor): plain text should read as plain text.
  Span(std::string_view text, Tone tone = Tone::kPlain) : text(text), tone(tone) {}
  Span(std::string text, Tone tone = Tone::kPlain) : text(std::move(text)), tone(tone) {}
  Span(const char* text, Tone tone = Tone::kPlain) : text(text), tone(tone) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
  Tone tone;
};

using Line = std::vector<Span>;

// A table row, with one span for each cell.
using Row = std::vector<Span>;

// The limit for a note in the last cell of a row.
inline constexpr std::size_t kMaxNoteBytes = 80;

struct Style {
  bool colour = false;
  // The width in columns. If it is 0, nothing is wrapped or truncated.
  std::size_t width = 0;
};

// A sequence of lines, paragraphs and tables, which is rendered for a given terminal.
class Page {
 public:
  // Adds one line, which is truncated at the terminal's width.
  void Add(Line line);

  // Adds text that is wrapped, and never truncated.
  void AddParagraph(const Span& text);

  // Adds indented rows in aligned columns. `headings` may be empty.
  void AddTable(const std::vector<std::string>& headings, const std::vector<Row>& rows);

  // Adds each line of the text, indented.
  void AddQuote(std::string_view text, Tone tone = Tone::kPlain);

  // Adds an empty line, unless the page is empty or ends with one.
  void AddGap();

  // Returns the lines, without line endings.
  std::vector<std::string> Render(const Style& style) const;

 private:
  struct Entry {
    Line line;
    bool wraps = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace faultline::cli
