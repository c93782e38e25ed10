#include "runner/ecosystems/cpp/ecosystem.h"

namespace faultline::runner::cpp {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "cpp",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::cpp
