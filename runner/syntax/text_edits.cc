#include "runner/syntax/text_edits.h"

#include <algorithm>
#include <utility>

namespace faultline::runner {

std::string ApplyTextEdits(std::string_view content, std::vector<TextEdit> edits) {
  std::ranges::stable_sort(edits, {},
                           [](const TextEdit& edit) { return std::pair(edit.begin, edit.end); });
  std::string result;
  std::size_t done = 0;
  for (const TextEdit& edit : edits) {
    result += content.substr(done, edit.begin - done);
    result += edit.text;
    done = edit.end;
  }
  result += content.substr(done);
  return result;
}

}  // namespace faultline::runner
