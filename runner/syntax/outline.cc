#include "runner/syntax/outline.h"

#include <fmt/core.h>

namespace faultline::runner {

std::string Outline::UniqueName(const std::string& scope, const std::string& name) {
  const int repeat = name_counts[{scope, name}]++;
  return repeat == 0 ? name : fmt::format("{} {}", name, repeat);
}

}  // namespace faultline::runner
