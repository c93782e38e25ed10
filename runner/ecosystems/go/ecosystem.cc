#include "runner/ecosystems/go/ecosystem.h"

namespace faultline::runner::go {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "go",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::go
