#include "coordinator/forge/markdown.h"

#include <algorithm>

#include "common/text.h"

namespace faultline::coordinator {

std::string Literal(std::string_view text, std::size_t max_bytes) {
  std::string line = Truncate(Trim(PrintableLine(text)), max_bytes);
  if (line.empty()) return "(none)";
  // A longer fence would be no sure guard, as renderers limit its length.
  std::ranges::replace(line, '`', '\'');
  return '`' + line + '`';
}

}  // namespace faultline::coordinator
