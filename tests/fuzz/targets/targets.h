// The readers of bytes that others write, each with what must hold whatever the bytes are.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::fuzz {

struct Target {
  // Also that of its folder in tests/fuzz/corpus.
  std::string name;
  // Returns what was made of the input, in one word such as `passed`, `accepted` or `refused`.
  // Throws std::logic_error if the reader broke its contract.
  std::function<std::string_view(std::string_view input)> read;
};

const std::vector<Target>& Targets();

}  // namespace faultline::fuzz
