#include "common/fails_by.h"

#include <array>
#include <utility>

namespace faultline {
namespace {

constexpr auto kFailsByNames = std::to_array<std::pair<std::string_view, v1::FailsBy>>({
    {"crash", v1::FAILS_BY_CRASH},
    {"timeout", v1::FAILS_BY_TIMEOUT},
    {"missing-name", v1::FAILS_BY_MISSING_NAME},
    {"exit-code", v1::FAILS_BY_EXIT_CODE},
});

}  // namespace

std::vector<std::string> FailsByNames() {
  std::vector<std::string> names;
  names.reserve(kFailsByNames.size());
  for (const auto& [name, value] : kFailsByNames) names.emplace_back(name);
  return names;
}

v1::FailsBy ParseFailsBy(std::string_view name) {
  for (const auto& [known, value] : kFailsByNames) {
    if (known == name) return value;
  }
  return v1::FAILS_BY_UNSPECIFIED;
}

}  // namespace faultline
