#include "runner/ecosystems/ruby/ecosystem.h"

#include "runner/ecosystems/ruby/files.h"

namespace faultline::runner::ruby {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "ruby",
      .files = &Files(),
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::ruby
