#include "runner/tools/output.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxLineBytes = std::size_t{32} << 10;
constexpr std::size_t kTail = std::size_t{96} << 10;

}  // namespace

std::string WithoutColours(std::string_view text) {
  static const Pattern kEscapeCode(R"(\x1b(\[[0-9;?]*[A-Za-z]|\(B))");
  return kEscapeCode.ReplaceAll(std::string(text), "");
}

void OutputSplitter::Add(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    line_ += bytes.substr(0, std::min(end, kMaxLineBytes - line_.size()));
    if (end == std::string_view::npos) return;
    EndLine();
    bytes.remove_prefix(end + 1);
  }
}

void OutputSplitter::Close() {
  if (!line_.empty()) EndLine();
}

void OutputSplitter::EndLine() {
  if (line_.ends_with('\r')) line_.pop_back();
  if (line_.find('\x1b') != std::string::npos) line_ = WithoutColours(line_);
  on_line_(line_);

  if (tail_.size() > 2 * kTail) tail_.erase(0, tail_.find('\n', tail_.size() - kTail) + 1);
  tail_ += line_;
  tail_ += '\n';
  line_.clear();
}

std::string LastLines(std::string_view text, std::size_t count) {
  std::vector<std::string_view> lines = Lines(text);
  std::erase_if(lines, [](std::string_view line) { return Trim(line).empty(); });
  const auto kept = static_cast<std::ptrdiff_t>(std::min(count, lines.size()));
  return fmt::format("{}", fmt::join(lines.end() - kept, lines.end(), "\n"));
}

}  // namespace faultline::runner
