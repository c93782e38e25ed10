#include "runner/ecosystems/ruby/ecosystem.h"

#include "runner/ecosystems/ruby/files.h"
#include "runner/ecosystems/ruby/host.h"

namespace faultline::runner::ruby {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "ruby",
      .files = &Files(),
      .host = &Host(),
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::ruby
