#include "runner/ecosystems/rust/ecosystem.h"

namespace faultline::runner::rust {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "rust",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::rust
