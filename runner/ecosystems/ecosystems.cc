#include "runner/ecosystems/ecosystems.h"

#include <array>

#include "runner/ecosystems/cpp/ecosystem.h"
#include "runner/ecosystems/go/ecosystem.h"
#include "runner/ecosystems/java/ecosystem.h"
#include "runner/ecosystems/javascript/ecosystem.h"
#include "runner/ecosystems/perl/ecosystem.h"
#include "runner/ecosystems/php/ecosystem.h"
#include "runner/ecosystems/python/ecosystem.h"
#include "runner/ecosystems/ruby/ecosystem.h"
#include "runner/ecosystems/rust/ecosystem.h"
#include "runner/ecosystems/shell/ecosystem.h"

namespace faultline::runner {

std::span<const Ecosystem* const> Ecosystems() {
  static const std::array kAll = {
      &python::Definition(), &go::Definition(),   &rust::Definition(), &javascript::Definition(),
      &cpp::Definition(),    &java::Definition(), &ruby::Definition(), &php::Definition(),
      &shell::Definition(),  &perl::Definition(),
  };
  return kAll;
}

}  // namespace faultline::runner
