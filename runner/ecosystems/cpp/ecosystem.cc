#include "runner/ecosystems/cpp/ecosystem.h"

#include "runner/ecosystems/cpp/files.h"
#include "runner/ecosystems/cpp/syntax.h"

namespace faultline::runner::cpp {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "cpp",
      .files = &Files(),
      .languages = {&C(), &Cpp()},
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::cpp
