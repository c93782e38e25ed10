// Text for people. Everything passes through a Page, which is the only source of escape codes, so
// a test's output or a commit's subject can never steer the terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::cli {

enum class Tone { kPlain, kStrong, kFaint, kGood, kBad, kWarning, kAccent };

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

// One span a cell.
using Row = std::vector<Span>;

// Of a remark in the last cell of a row.
inline constexpr std::size_t kMaxNoteBytes = 80;

struct Style {
  bool colour = false;
  // In columns. 0: nothing is wrapped or cut.
  std::size_t width = 0;
};

class Page {
 public:
  // One line, which is cut where the terminal ends.
  void Add(Line line);

  // Prose, which is wrapped and never cut.
  void AddParagraph(const Span& text);

  // Indented rows in aligned columns. The headings may be empty.
  void AddTable(const std::vector<std::string>& headings, const std::vector<Row>& rows);

  // Each line of the text, indented.
  void AddQuote(std::string_view text, Tone tone = Tone::kPlain);

  // An empty line, unless the page is empty or ends with one.
  void AddGap();

  // The lines, without line ends.
  std::vector<std::string> Render(const Style& style) const;

 private:
  struct Entry {
    Line line;
    bool wraps = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace faultline::cli
