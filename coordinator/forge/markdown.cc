#include "coordinator/forge/markdown.h"

#include <algorithm>

#include "common/text.h"

namespace faultline::coordinator {

std::string CodeSpan(std::string_view text, std::size_t max_bytes) {
  std::string line = Truncate(Trim(PrintableLine(text)), max_bytes);
  if (line.empty()) return "(none)";
  // Backticks in the text are replaced. Keeping them would take a longer run of backticks around
  // the span, and renderers limit the length of that run.
  std::ranges::replace(line, '`', '\'');
  return '`' + line + '`';
}

}  // namespace faultline::coordinator
