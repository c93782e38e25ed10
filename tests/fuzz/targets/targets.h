// The list of fuzz targets.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::fuzz {

// A reader of untrusted bytes, with checks that must hold for any input.
struct Target {
  // The target's name, which is also the name of its folder in tests/fuzz/corpus.
  std::string name;
  // Returns the result as one word, such as `passed`, `accepted` or `refused`. Throws
  // std::logic_error if the reader violated an invariant.
  std::function<std::string_view(std::string_view input)> read;
};

const std::vector<Target>& Targets();

}  // namespace faultline::fuzz
