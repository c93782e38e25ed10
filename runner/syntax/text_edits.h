#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// Replaces the bytes in the half-open range [begin, end) with `text`.
struct TextEdit {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

// Returns `content` with the edits applied. Edits must not overlap. Insertions at the same offset
// keep their order.
std::string ApplyTextEdits(std::string_view content, const std::vector<TextEdit>& edits);

}  // namespace faultline::runner
