#include "runner/ecosystems/php/ecosystem.h"

namespace faultline::runner::php {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "php",
      .toolset = nullptr,
  };
  return kEcosystem;
}

}  // namespace faultline::runner::php
