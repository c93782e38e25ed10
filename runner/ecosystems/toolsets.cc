#include "runner/ecosystems/toolsets.h"

#include "runner/ecosystems/ecosystems.h"

namespace faultline::runner {

const std::vector<const Toolset*>& Toolsets() {
  static const std::vector<const Toolset*> kToolsets = CollectAspects(&Ecosystem::toolset);
  return kToolsets;
}

std::vector<std::string> FindImplicitNames(const fs::path& path, std::string_view content) {
  for (const Toolset* toolset : Toolsets()) {
    if (toolset->find_implicit_names == nullptr) continue;
    std::vector<std::string> names = toolset->find_implicit_names(path, content);
    if (!names.empty()) return names;
  }
  return {};
}

}  // namespace faultline::runner
