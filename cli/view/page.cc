#include "cli/view/page.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kMaxProseColumns = 100;

std::string_view ColourCode(Tone tone) {
  switch (tone) {
    case Tone::kStrong:
      return "1";
    case Tone::kFaint:
      return "2";
    case Tone::kGood:
      return "1;32";
    case Tone::kBad:
      return "1;31";
    case Tone::kWarning:
      return "1;33";
    case Tone::kAccent:
      return "36";
    case Tone::kPlain:
      break;
  }
  return "";
}

std::string Paint(std::string text, Tone tone, const Style& style) {
  if (!style.colour || tone == Tone::kPlain || text.empty()) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", ColourCode(tone), text);
}

// Returns the width of valid UTF-8 in terminal columns. fmt knows which characters are wide, but
// exposes that only through padding.
std::size_t WidthOf(std::string_view text) {
  const std::size_t padded = 2 * text.size() + 1;
  return padded - (fmt::formatted_size("{:{}}", text, padded) - text.size());
}

std::string CutTo(std::string_view text, std::size_t width) {
  std::string cut;
  for (std::size_t characters = width; characters > 0; --characters) {
    cut = fmt::format("{:.{}}…", text, characters - 1);
    if (WidthOf(cut) <= width) break;
  }
  return cut;
}

std::string RenderLine(const Line& line, const Style& style) {
  std::string out;
  std::size_t room = style.width;
  for (const Span& span : line) {
    std::string text = PrintableLine(span.text);
    if (style.width > 0) {
      if (WidthOf(text) > room) return out + Paint(CutTo(text, room), span.tone, style);
      room -= WidthOf(text);
    }
    out += Paint(std::move(text), span.tone, style);
  }
  return out;
}

std::vector<std::string> Wrap(const std::string& text, std::size_t width) {
  std::vector<std::string> lines(1);
  for (const std::string_view word : Split(text, ' ')) {
    if (!lines.back().empty()) {
      if (WidthOf(lines.back()) + 1 + WidthOf(word) > width) {
        lines.emplace_back();
      } else {
        lines.back() += ' ';
      }
    }
    lines.back() += word;
  }
  return lines;
}

}  // namespace

void Page::Add(Line line) {
  entries_.push_back({.line = std::move(line)});
}

void Page::AddParagraph(const Span& text) {
  for (const std::string_view line : Lines(text.text)) {
    entries_.push_back({.line = {Span(line, text.tone)}, .wraps = true});
  }
}

void Page::AddTable(const std::vector<std::string>& headings, const std::vector<Row>& rows) {
  std::vector<Row> table(headings.empty() ? 0 : 1);
  for (const std::string& heading : headings) table.front().emplace_back(heading, Tone::kFaint);
  table.insert(table.end(), rows.begin(), rows.end());

  std::vector<std::size_t> widths;
  for (Row& row : table) {
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], WidthOf(PrintableLine(row[i].text)));
    }
  }
  for (const Row& row : table) {
    Line line;
    std::size_t padding = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line.emplace_back(std::string(padding + 2, ' '));
      line.push_back(row[i]);
      padding = widths[i] - WidthOf(PrintableLine(row[i].text));
    }
    Add(std::move(line));
  }
}

void Page::AddQuote(std::string_view text, Tone tone) {
  for (const std::string_view line : Lines(text)) {
    Add(line.empty() ? Line() : Line{"    ", {line, tone}});
  }
}

void Page::AddGap() {
  if (!entries_.empty() && !entries_.back().line.empty()) Add({});
}

std::vector<std::string> Page::Render(const Style& style) const {
  std::vector<std::string> lines;
  for (const auto& [line, wraps] : entries_) {
    if (!wraps || style.width == 0) {
      lines.push_back(RenderLine(line, style));
      continue;
    }
    const Span& prose = line.front();
    for (std::string& part :
         Wrap(PrintableLine(prose.text), std::min(style.width, kMaxProseColumns))) {
      lines.push_back(Paint(std::move(part), prose.tone, style));
    }
  }
  return lines;
}

}  // namespace faultline::cli
