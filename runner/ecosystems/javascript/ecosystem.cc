#include "runner/ecosystems/javascript/ecosystem.h"

namespace faultline::runner::javascript {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "javascript",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::javascript
