#include "runner/ecosystems/toolsets.h"

#include "runner/ecosystems/ecosystems.h"

namespace faultline::runner {

const std::vector<const Toolset*>& Toolsets() {
  static const std::vector<const Toolset*> kToolsets = CollectAspects(&Ecosystem::toolset);
  return kToolsets;
}

}  // namespace faultline::runner
