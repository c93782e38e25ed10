#include "runner/ecosystems/php/ecosystem.h"

#include "runner/ecosystems/php/files.h"
#include "runner/ecosystems/php/host.h"
#include "runner/ecosystems/php/toolset.h"

namespace faultline::runner::php {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "php",
      .files = &Files(),
      .host = &Host(),
      .toolset = &Tools(),
  };
  return kEcosystem;
}

}  // namespace faultline::runner::php
