#include "runner/ecosystems/shell/ecosystem.h"

#include "runner/ecosystems/shell/toolset.h"

namespace faultline::runner::shell {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{.name = "shell", .toolset = &Tools()};
  return kEcosystem;
}

}  // namespace faultline::runner::shell
