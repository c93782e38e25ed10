#include "runner/ecosystems/java/ecosystem.h"

namespace faultline::runner::java {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "java",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::java
