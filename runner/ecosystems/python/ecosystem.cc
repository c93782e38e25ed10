#include "runner/ecosystems/python/ecosystem.h"

namespace faultline::runner::python {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "python",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::python
