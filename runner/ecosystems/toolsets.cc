#include "runner/ecosystems/toolsets.h"

#include "runner/ecosystems/ecosystems.h"

namespace faultline::runner {

const std::vector<const Toolset*>& Toolsets() {
  static const std::vector<const Toolset*> kToolsets = [] {
    std::vector<const Toolset*> toolsets;
    for (const Ecosystem* ecosystem : Ecosystems()) {
      if (ecosystem->toolset != nullptr) toolsets.push_back(ecosystem->toolset);
    }
    return toolsets;
  }();
  return kToolsets;
}

}  // namespace faultline::runner
