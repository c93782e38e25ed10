#include "runner/tools/enclosing_lines.h"

#include <algorithm>
#include <cstddef>

namespace faultline::runner {

std::vector<std::string_view> EnclosingLines(const std::vector<std::string>& source, int line,
                                             bool (*is_ignored)(std::string_view)) {
  std::vector<std::string_view> lines;
  std::size_t indentation = std::string::npos;
  for (int index = std::min(line, static_cast<int>(source.size())) - 1; index >= 0; --index) {
    const std::string& text = source[index];
    const std::size_t line_indentation = text.find_first_not_of(" \t");
    if (line_indentation >= indentation || (is_ignored != nullptr && is_ignored(text))) continue;
    indentation = line_indentation;
    lines.emplace_back(text);
  }
  return lines;
}

}  // namespace faultline::runner
