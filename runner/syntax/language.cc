#include "runner/syntax/language.h"

#include <algorithm>

namespace faultline::runner {

bool Language::Reads(std::string_view path) const {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && std::ranges::count(extensions, path.substr(dot + 1)) > 0;
}

}  // namespace faultline::runner
