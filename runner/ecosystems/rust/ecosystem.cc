#include "runner/ecosystems/rust/ecosystem.h"

#include "runner/ecosystems/rust/files.h"
#include "runner/ecosystems/rust/host.h"
#include "runner/ecosystems/rust/project.h"
#include "runner/ecosystems/rust/syntax.h"

namespace faultline::runner::rust {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "rust",
      .files = &Files(),
      .languages = {&Rust()},
      .host = &Host(),
      .project = &Project(),
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::rust
