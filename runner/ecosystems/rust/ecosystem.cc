#include "runner/ecosystems/rust/ecosystem.h"

#include "runner/ecosystems/rust/files.h"
#include "runner/ecosystems/rust/syntax.h"

namespace faultline::runner::rust {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "rust",
      .files = &Files(),
      .languages = {&Rust()},
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::rust
