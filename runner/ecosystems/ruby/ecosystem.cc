#include "runner/ecosystems/ruby/ecosystem.h"

namespace faultline::runner::ruby {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "ruby",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::ruby
