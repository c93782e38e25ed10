#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// Replaces the bytes from `begin` up to `end`.
struct TextEdit {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

// The edits must not overlap. Insertions at one place keep their order.
std::string ApplyTextEdits(std::string_view content, const std::vector<TextEdit>& edits);

}  // namespace faultline::runner
