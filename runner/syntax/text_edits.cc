#include "runner/syntax/text_edits.h"

#include <map>
#include <utility>

namespace faultline::runner {

std::string ApplyTextEdits(std::string_view content, const std::vector<TextEdit>& edits) {
  std::multimap<std::pair<std::size_t, std::size_t>, std::string_view> in_order;
  for (const TextEdit& edit : edits) in_order.emplace(std::pair(edit.begin, edit.end), edit.text);

  std::string result;
  std::size_t done = 0;
  for (const auto& [range, text] : in_order) {
    result += content.substr(done, range.first - done);
    result += text;
    done = range.second;
  }
  result += content.substr(done);
  return result;
}

}  // namespace faultline::runner
